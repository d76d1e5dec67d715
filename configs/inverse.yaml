# An inverse problem: the diffusivity of a rod, from ten readings at its middle.
problem:
  coordinates: {x: [0, 1]}
  time: {t: [0, 1]}
  parameters: {k: 1}                # the first guess
  equations:
    - u_t = k*u_xx
  conditions:
    initial: u = sin(pi*x)
    boundary: u = 0
  observations: inverse.csv
  exact:                            # the readings were computed from this
    k: 1/4
    u: exp(-k*pi^2*t)*sin(pi*x)
