# A flat, oblique front.
problem:
  coordinates: {x: {size: 4, range: [-1, 1]}}
  equations:
    - -lap(u) + u_x1 = manufactured
  conditions:
    boundary: u = manufactured
  exact:
    u: atan(15*(x1 + 0.5*x2 - 0.3*x3 + 0.2*x4 - 0.2))
