# A free wave packet, which moves and spreads.
problem:
  coordinates: {x: [-10, 12]}
  time: {t: [0, 1]}
  unknowns: [psi]
  complex: [psi]
  equations:
    - i*psi_t = -psi_xx/2
  conditions:
    initial: psi = exp(-x^2/2 + 2*i*x)
    boundary: psi = 0
  quantities:
    norm: integral(abs(psi)^2)
  exact:
    psi: exp((-x^2/2 + 2*i*(x - t))/(1 + i*t))/sqrt(1 + i*t)
