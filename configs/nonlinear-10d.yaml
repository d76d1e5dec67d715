# A nonlinear equation with one peak in ten dimensions: the third problem of the AAS paper.
problem:
  coordinates: {x: {size: 10, range: [-1, 1]}}
  equations:
    - -lap(u) + u - u^3 = manufactured
  conditions:
    boundary: u = manufactured
  exact:
    u: exp(-10*sum(x^2))
measures:
  centre grid: {grid: 3, range: [-0.1, 0.1]}      # the paper's measure, as far as it is known
  N(0, I/40): {points: 32768, normal: 0.158113883} # where the mass of u² lies
  uniform: {points: 32768}
published:
  metric: rel_l2
  errors: {PINN: 1.01, RAR: 9.83e-1, DAS-G: 9.55e-3, DAS-R: 1.26e-2, AAS: 1.31e-3}
