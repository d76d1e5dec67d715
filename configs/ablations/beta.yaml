# The weight of the penalty, with the paper's reward (coverage 0, where β = 0 collapses) and with ours.
base: ablations/base
sweep:
  seeds: 3
  grid:
    sampler.coverage: [0, 1]
    sampler.beta: [0, 1e-4, 1e-2]
