# A peak with exponential tails, on a background of 300.
problem:
  coordinates: {x: {size: 6, range: [0, 10]}}
  equations:
    - -lap(u) = manufactured
  conditions:
    boundary: u = manufactured
  exact:
    u: 300 + 20*prod(1/cosh(1.2*(x - 6)))
