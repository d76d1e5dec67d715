# Two peaks of opposite sign.
problem:
  coordinates: {x: {size: 5, range: [-1, 1]}}
  equations:
    - -lap(u) + u^3 = manufactured
  conditions:
    boundary: u = manufactured
  exact:
    u: exp(-20*sum((x - 0.4)^2)) - exp(-20*sum((x + 0.4)^2))/2
