# Boundary values follow their points.
problem:
  coordinates: {x: [0, 1]}
  time: {t: [0, 1]}
  equations: [u_t = u_xx]
  conditions:
    initial: u = sin(x + 1)
    x.min: u = exp(-t)*sin(1)
    x.max: u_x = exp(-t)*cos(2)
  exact: {u: exp(-t)*sin(x + 1)}
