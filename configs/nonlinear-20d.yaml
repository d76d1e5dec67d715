# The nonlinear problem in twenty dimensions, where no uniform point comes near the peak.
problem:
  coordinates: {x: {size: 20, range: [-1, 1]}}
  equations:
    - -lap(u) + u - u^3 = manufactured
  conditions:
    boundary: u = manufactured
  exact:
    u: exp(-10*sum(x^2))
measures:
  N(0, I/40): {points: 32768, normal: 0.158113883} # where the mass of u² lies
  uniform: {points: 32768}
