# Poisson's equation with one sharp peak: the first problem of the AAS paper.
problem:
  coordinates: {x: [-1, 1], y: [-1, 1]}
  equations:
    - -lap(u) = manufactured
  conditions:
    boundary: u = manufactured
  exact:
    u: exp(-1000*((x-0.5)^2 + (y-0.5)^2))
correction: none   # the network alone, as in the paper
published:
  metric: mse
  errors: {PINN: 9.74e-4, DAS-G: 3.75e-4, DAS-R: 1.93e-4, AAS: 2.97e-5}
