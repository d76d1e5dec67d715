# The form of the penalty, with and without normalising the residual.
base: ablations/base
sweep:
  seeds: 3
  grid:
    sampler.penalty: [fisher, gradient]
    sampler.normalize: [true, false]
