# A ring-shaped ridge.
problem:
  coordinates: {x: {size: 3, range: [-2, 2]}}
  equations:
    - -lap(u) = manufactured
  conditions:
    boundary: u = manufactured
  exact:
    u: 3*exp(-10*(x1^2 + x2^2 - 1)^2 - 15*(x3 - 0.3)^2)
