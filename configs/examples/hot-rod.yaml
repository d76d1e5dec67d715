# A rod whose conductivity is a short table of its temperature.
problem:
  coordinates: {x: [0, 1]}
  tables:
    k: hot-rod.csv
  unknowns: [T]
  equations:
    - div(k(T)*grad(T)) = 0
  conditions:
    x.min: T = 300
    x.max: T = 700
  exact:                            # the table lies on the line k = T/100
    T: sqrt(300^2 + (700^2 - 300^2)*x)
