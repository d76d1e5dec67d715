# Two sharp peaks under drift and diffusion: the second problem of the AAS paper.
problem:
  coordinates: {x: [-1, 1], y: [-1, 1]}
  define:
    v: x^2 + y^2
  equations:
    - -div(u*grad(v)) + lap(u) = manufactured
  conditions:
    boundary: u = manufactured
  exact:
    u: exp(-1000*((x-0.5)^2 + (y-0.5)^2)) + exp(-1000*((x+0.5)^2 + (y+0.5)^2))
correction: none   # the network alone, as in the paper
published:
  metric: mse
  errors: {PINN: 3.22e-2, DAS-G: 1.51e-3, DAS-R: 6.21e-3, AAS: 1.09e-4}
