# Convection and weak diffusion, which leave a thin layer along the outflow edge.
problem:
  coordinates: {x: [0, 1], y: [0, 1]}
  define:
    eps: 0.01
    root: sqrt(1 + (2*pi*eps)^2)
    slow: (1 - root)/(2*eps)
    fast: (1 + root)/(2*eps)
  equations:
    - u_x = eps*lap(u)
  conditions:
    x.min: u = sin(pi*y)
    boundary: u = 0
  exact:
    u: sin(pi*y)*(exp(slow*x) - exp(slow + fast*(x-1)))/(1 - exp(slow - fast))
