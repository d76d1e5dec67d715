# A hollow shell.
problem:
  coordinates: {x: {size: 6, range: [-1, 1]}}
  equations:
    - -lap(u) + 2*u = manufactured
  conditions:
    boundary: u = manufactured
  exact:
    u: exp(-30*(sum(x^2) - 0.4)^2)
