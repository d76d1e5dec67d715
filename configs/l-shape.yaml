# Laplace's equation on an L, whose gradient is singular at the inner corner.
problem:
  coordinates: {x: [-1, 1], y: [-1, 1]}
  holes:
    notch: {box: {min: [0, -1], max: [1, 0]}}
  define:
    angle: atan2(-x - y, y - x) + 3*pi/4  # from 0 to 3*pi/2, with its jump inside the notch
  equations:
    - lap(u) = 0
  conditions:
    notch: u = 0
    boundary: u = manufactured
  exact:
    u: (x^2 + y^2)^(1/3)*sin(2*angle/3)
