# An unknown conductivity, from 2,500 readings of u with noise of 0.1. It ends unreliable, since that noise leaves over 1% open.
problem:
  coordinates: {x: [0, 1], y: [0, 1]}
  unknowns: [u, a]
  equations:
    - -div(a*grad(u)) = manufactured
  conditions:
    boundary: a = manufactured
  observations: noisy-field.csv
  exact:
    u: sin(pi*x)*sin(pi*y)
    a: 1/(1 + x^2 + y^2 + (1 - x)^2 + (1 - y)^2)
