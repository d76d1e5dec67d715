# The share of uniform points.
base: ablations/base
sweep:
  seeds: 3
  grid:
    sampler.uniform_share: [0, 0.25, 0.5]
