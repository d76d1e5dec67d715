# Zero fits the equation and nearly fits the initial value.
problem:
  time: {t: [0, 30]}
  equations: [u_t = u*(1 - u)]
  conditions: {initial: u = 0.001}
  exact: {u: 1/(1 + 999*exp(-t))}
