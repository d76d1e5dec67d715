# The Korteweg–de Vries equation: a cosine breaks up into solitons.
problem:
  coordinates: {x: [-1, 1]}
  time: {t: [0, 1]}
  periodic: [x]
  define: {delta: 0.022}
  equations:
    - u_t + u*u_x + delta^2*u_xxx = 0
  conditions:
    initial: u = cos(pi*x)
  reference: kdv.csv                # by a Fourier method
