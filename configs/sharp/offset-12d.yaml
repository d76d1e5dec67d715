# An off-centre peak in twelve dimensions.
problem:
  coordinates: {x: {size: 12, range: [-1, 1]}}
  equations:
    - -lap(u) + u - u^3 = manufactured
  conditions:
    boundary: u = manufactured
  exact:
    u: exp(-8*sum((x - 0.2)^2))
