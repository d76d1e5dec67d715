# Importance weights in the descent, in 10-D: none, tempered and full.
base: ablations/base-10d
sweep:
  seeds: 3
  grid:
    sampler.contrast: [1, 100, 1e12]
