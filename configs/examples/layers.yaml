# Heat flows through glass and then copper. The top is at 365.864 K.
problem:
  coordinates: {x: [0, 1], y: [0, 1]}
  regions:
    copper: {box: {min: [0, 0.5], max: [1, 1]}}
  unknowns: [T]
  define:
    k: {copper: 400, elsewhere: 1.38}
  equations:
    - div(k*grad(T)) = 0
  conditions:
    y.min: T = 293.15
    y.max: k*dn(T) = 200
    boundary: dn(T) = 0
  exact:
    T: {copper: 293.15 + 100/1.38 + (y - 0.5)/2, elsewhere: 293.15 + 200*y/1.38}
