# The short two-peak run that the ablations start from.
base: two-peak
optimizers:
  - {method: soap, steps: 4000}
sweep: {seeds: 3}
