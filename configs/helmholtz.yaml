# The Helmholtz equation with a solution that oscillates faster in y than in x.
problem:
  coordinates: {x: [-1, 1], y: [-1, 1]}
  define:
    k: 6
  equations:
    - lap(u) + k^2*u = manufactured
  conditions:
    boundary: u = 0
  exact:
    u: sin(pi*x)*sin(4*pi*y)
