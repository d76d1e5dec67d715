# The heat equation in a rod, held at one end and insulated at the other.
problem:
  coordinates: {x: [0, 1]}          # each coordinate with its range
  time: {t: [0, 1]}
  define:                           # named formulas
    kappa: 0.1
  equations:
    - u_t = kappa*u_xx
  conditions:
    initial: u = sin(pi*x/2) + sin(5*pi*x/2)/2
    x.min: u = 0
    x.max: dn(u) = 0                # the derivative along the outward normal
  exact:                            # optional: used only to measure the error
    u: exp(-kappa*(pi/2)^2*t)*sin(pi*x/2) + exp(-kappa*(5*pi/2)^2*t)*sin(5*pi*x/2)/2
