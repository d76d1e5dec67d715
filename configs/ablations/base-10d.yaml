# The short 10-D run that the ablations start from.
base: nonlinear-10d
optimizers:
  - {method: soap, steps: 2500}
sweep: {seeds: 3}
