# A tilted, anisotropic peak of height 50.
problem:
  coordinates: {x: {size: 4, range: [0, 5]}}
  equations:
    - -lap(u) = manufactured
  conditions:
    boundary: u = manufactured
  exact:
    u: 50*exp(-8*(x1 + x2 - 4)^2 - (x1 - x2 - 1)^2 - 3*(x3 - 3)^2 - 0.7*(x4 - 2)^2)
