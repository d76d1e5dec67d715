# A spherical front.
problem:
  coordinates: {x: {size: 3, range: [0, 1]}}
  equations:
    - -lap(u) + u = manufactured
  conditions:
    boundary: u = manufactured
  exact:
    u: 1 - tanh(80*(sum((x - 0.45)^2) - 0.09))
