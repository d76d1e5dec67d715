# An off-centre peak with an algebraic tail.
problem:
  coordinates: {x: {size: 3, range: [-1, 1]}}
  equations:
    - -lap(u) = manufactured
  conditions:
    boundary: u = manufactured
  exact:
    u: 1/(1 + 200*sum((x - [0.3, -0.4, 0.1])^2))
