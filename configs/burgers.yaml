# Viscous Burgers' equation, whose sine wave steepens into a shock.
problem:
  coordinates: {x: [-1, 1]}
  time: {t: [0, 1]}
  define:
    nu: 0.01/pi
  equations:
    - u_t + u*u_x = nu*u_xx
  conditions:
    initial: u = -sin(pi*x)
    boundary: u = 0
  reference: burgers.csv            # the Cole–Hopf solution, by quadrature
