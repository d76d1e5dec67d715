# Stokes flow in a channel, with the pressure pinned at a corner.
problem:
  coordinates: {x: [0, 2], y: [-1, 1]}
  points:
    corner: {x: 0, y: -1}
  unknowns: [u, v, p]
  equations:
    - grad(p) = lap([u, v])
    - div([u, v]) = 0
  conditions:
    boundary: [u = manufactured, v = manufactured]
    corner: p = 3
  exact:
    u: 1 - y^2 + x^2
    v: -2*x*y + x^2
    p: 5 + 2*y
