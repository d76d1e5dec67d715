# A vibrating string with two modes, over one period of the slower.
problem:
  coordinates: {x: [0, 1]}
  time: {t: [0, 1]}
  equations:
    - u_tt = 4*u_xx
  conditions:
    initial:
      - u = sin(pi*x) + sin(3*pi*x)/2
      - u_t = 0
    boundary: u = 0
  exact:
    u: sin(pi*x)*cos(2*pi*t) + sin(3*pi*x)*cos(6*pi*t)/2
