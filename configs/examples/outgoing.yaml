# A wave runs down a duct, and leaves through its end without an echo.
problem:
  coordinates: {x: [0, 2], y: [0, 1]}
  complex: [u]
  define:
    k: 6
    beta: sqrt(k^2 - pi^2)
  equations:
    - lap(u) + k^2*u = 0
  conditions:
    x.min: u = sin(pi*y)
    x.max: dn(u) = i*beta*u
    boundary: u = 0
  exact:
    u: sin(pi*y)*exp(i*beta*x)
