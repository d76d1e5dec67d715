# Only the initial velocity keeps the solution from zero.
problem:
  coordinates: {x: [0, 1], y: [0, 1]}
  time: {t: [0, 1]}
  equations: [u_tt = lap(u)]
  conditions:
    boundary: u = 0
    initial: [u = 0, u_t = sqrt(2)*pi*sin(pi*x)*sin(pi*y)]
  exact: {u: sin(pi*x)*sin(pi*y)*sin(sqrt(2)*pi*t)}
