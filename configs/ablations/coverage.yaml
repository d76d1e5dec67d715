# The paper's reward (coverage 0) against ours, at several weights of the penalty.
base: ablations/base
sweep:
  seeds: 3
  grid:
    sampler.coverage: [0, 1]
    sampler.beta: [0, 1e-4, 1e-2]
