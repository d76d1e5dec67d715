# Descent steps for each ascent step.
base: ablations/base
sweep:
  seeds: 3
  grid:
    sampler.every: [3, 10, 50]
