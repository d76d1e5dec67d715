# A cantilever with a unit load at midspan. Its tip sinks by 5/48.
problem:
  coordinates: {x: [0, 1]}
  regions:
    beyond: {box: {min: [0.5], max: [1]}}
  points:
    tip: {x: 1}
  unknowns: [w]
  equations:
    - w_xxxx = 0
  conditions:
    x.min: [w = 0, w_x = 0]
    x.max: [w_xx = 0, w_xxx = 0]
    beyond: [jump(w) = 0, jump(w_x) = 0, jump(w_xx) = 0, jump(w_xxx) = 1]
  quantities:
    deflection: at(w, tip)
  exact:
    w: {beyond: (1 - 6*x)/48, elsewhere: x^3/6 - x^2/4}
