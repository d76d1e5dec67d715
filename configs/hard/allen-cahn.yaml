# The Allen–Cahn equation: two phases part, with thin fronts between them.
problem:
  coordinates: {x: [-1, 1]}
  time: {t: [0, 1]}
  periodic: [x]
  equations:
    - u_t = 1e-4*u_xx + 5*u*(1 - u^2)
  conditions:
    initial: u = x^2*cos(pi*x)
  reference: allen-cahn.csv         # by a Fourier method
