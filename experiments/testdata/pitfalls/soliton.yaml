# The data of the imaginary part are tiny, but it grows to the size of the real one.
problem:
  coordinates: {x: [-10, 10]}
  time: {t: [0, pi]}
  unknowns: [re, im]
  define: {m: re^2 + im^2}
  equations:
    - re_t + im_xx/2 + m*im = 0
    - im_t - re_xx/2 - m*re = 0
  conditions:
    initial: [re = 1/cosh(x), im = 0]
    boundary: [re = manufactured, im = manufactured]
  exact: {re: cos(t/2)/cosh(x), im: sin(t/2)/cosh(x)}
