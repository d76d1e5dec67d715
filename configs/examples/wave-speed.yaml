# The speed of waves along a string, from noisy readings of its displacement.
problem:
  coordinates: {x: [0, 1]}
  time: {t: [0, 2]}
  fields:
    c: {of: [x], guess: 1}
  equations:
    - u_tt = c^2*u_xx
  conditions:
    initial: [u = sqrt(1 + 3*x)*sin(pi*log(1 + 3*x)/log(4)), u_t = 0]
    boundary: u = 0
  observations: wave-speed.csv
  exact:                            # the readings were computed from this, with noise of 0.001
    c: (1 + 3*x)/2.5
    u: sqrt(1 + 3*x)*sin(pi*log(1 + 3*x)/log(4))*cos(1.2*sqrt(1/4 + pi^2/log(4)^2)*t)
