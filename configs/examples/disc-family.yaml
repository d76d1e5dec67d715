# A heated disc, for every conductivity from 0.5 to 5 at once.
problem:
  coordinates: {x: [-1, 1], y: [-1, 1]}
  family: {k: [0.5, 5]}
  inside:
    rim: {ball: {center: [0, 0], radius: 1}}
  equations:
    - -k*lap(u) = 1
  conditions:
    boundary: u = 0
  exact:
    u: (1 - x^2 - y^2)/(4*k)
