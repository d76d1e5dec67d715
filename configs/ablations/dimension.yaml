# The nonlinear problem from 2 to 20 dimensions.
problem:
  coordinates: {x: {size: 10, range: [-1, 1]}}
  equations: [-lap(u) + u - u^3 = manufactured]
  conditions: {boundary: u = manufactured}
  exact: {u: exp(-10*sum(x^2))}
measures:
  N(0, I/40): {points: 8192, normal: 0.158113883}
optimizers:
  - {method: soap, steps: 3000}
sweep:
  seeds: 2
  grid:
    problem.coordinates.x.size: [2, 5, 10, 20]
    sampler.method: [aas, rad]
