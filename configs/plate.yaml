# A clamped round plate under a uniform load: the biharmonic equation.
problem:
  coordinates: {x: [-1, 1], y: [-1, 1]}
  inside:
    rim: {ball: {center: [0, 0], radius: 1}}
  unknowns: [w]
  equations:
    - lap(lap(w)) = 1
  conditions:
    rim: [w = 0, dn(w) = 0]
  exact:
    w: (1 - x^2 - y^2)^2/64
