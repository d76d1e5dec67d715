# An algebraic peak in twelve dimensions.
problem:
  coordinates: {x: {size: 12, range: [0, 1]}}
  equations:
    - -lap(u) + u^2 = manufactured
  conditions:
    boundary: u = manufactured
  exact:
    u: 1/(1 + 8*sum((x - 0.4)^2))^4
