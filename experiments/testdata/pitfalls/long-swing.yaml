# A swing that dies away has only a tiny residual.
problem:
  time: {t: [0, 300]}
  equations: [u_tt + u = 0]
  conditions: {initial: [u = 1, u_t = 0]}
  exact: {u: cos(t)}
