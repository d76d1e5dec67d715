# Importance weights in the descent, in 2-D.
base: ablations/base
sweep:
  seeds: 3
  grid:
    sampler.importance: [0, 0.5, 1]
