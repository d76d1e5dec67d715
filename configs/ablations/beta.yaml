# The weight of the penalty, with nothing else to spread the points. At 0 the flow collapses.
base: ablations/base
sampler: {coverage: 0, tempering: 0, anchor: false, uniform_share: 0, importance: 0}
sweep:
  seeds: 3
  grid:
    sampler.beta: [0, 1e-3, 1e-2, 1e-1]
