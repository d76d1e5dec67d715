# A peak with a different width along each axis.
problem:
  coordinates: {x: {size: 9, range: [-1, 2]}}
  equations:
    - -lap(u) = manufactured
  conditions:
    boundary: u = manufactured
  exact:
    u: 5*exp(-dot([1, 2, 3, 4, 5, 6, 8, 10, 12], (x - 0.3)^2))
