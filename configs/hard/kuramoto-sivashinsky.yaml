# The Kuramoto–Sivashinsky equation, of fourth order, which turns chaotic after t = 0.4.
problem:
  coordinates: {x: [0, 2*pi]}
  time: {t: [0, 1]}
  periodic: [x]
  equations:
    - u_t + 100*(u*u_x/16 + u_xx/16^2 + u_xxxx/16^4) = 0
  conditions:
    initial: u = cos(x)*(1 + sin(x))
  reference: kuramoto-sivashinsky.csv   # by a Fourier method
