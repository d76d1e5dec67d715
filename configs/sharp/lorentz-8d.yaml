# An algebraic peak of height 0.001.
problem:
  coordinates: {x: {size: 8, range: [-2, 2]}}
  equations:
    - -lap(u) = manufactured
  conditions:
    boundary: u = manufactured
  exact:
    u: 0.001/(1 + 3*sum((x - 0.5)^2))^3
