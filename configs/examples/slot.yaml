# A heated plate that is cooled through a slot in one wall, and insulated elsewhere.
problem:
  coordinates: {x: [0, 1], y: [0, 1]}
  parts:
    slot: {box: {min: [0, 0.4], max: [0, 0.6]}}
  equations:
    - -lap(u) = 1
  conditions:
    slot: u = 0
    boundary: dn(u) = 0
  quantities:
    mean: integral(u)
