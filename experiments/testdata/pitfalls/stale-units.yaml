# The same in millimetres, hours and kelvin.
problem:
  coordinates: {x: [0, 1000]}
  time: {t: [0, 1/3600]}
  equations: [u_t = 3.6e9*u_xx]
  conditions:
    initial: u = 273.15 + 40*sin(x/1000 + 1)
    x.min: u = 273.15 + 40*exp(-3600*t)*sin(1)
    x.max: u_x = 0.04*exp(-3600*t)*cos(2)
  exact: {u: 273.15 + 40*exp(-3600*t)*sin(x/1000 + 1)}
