# Burgers' equation over a tenfold range of viscosity.
problem:
  coordinates: {x: [-1, 1]}
  time: {t: [0, 1]}
  family: {nu: [0.01/pi, 0.1/pi]}
  equations:
    - u_t + u*u_x = nu*u_xx
  conditions:
    initial: u = -sin(pi*x)
    boundary: u = 0
