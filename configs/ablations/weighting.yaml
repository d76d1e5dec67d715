# Fixed loss weights against the adaptive ones, with equal steps.
base: wave
sampler: {method: rad, every: 500}   # attention needs points that stay a while
optimizers:
  - {method: soap, steps: 3000}
sweep:
  seeds: 3
  grid:
    weighting.method: [fixed, grad-norm, ntk, causal, rba]
