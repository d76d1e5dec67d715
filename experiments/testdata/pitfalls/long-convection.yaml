problem:
  coordinates: {x: [0, 2*pi]}
  time: {t: [0, 1]}
  periodic: [x]
  equations: [u_t + 60*u_x = 0]
  conditions: {initial: u = sin(x)}
  exact: {u: sin(x - 60*t)}
