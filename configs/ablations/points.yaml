# Interior points in each step.
base: ablations/base
sweep:
  seeds: 3
  grid:
    sampler.points: [256, 1024, 2048]
