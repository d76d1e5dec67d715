# nonlinear-10d, with a long stage of self-scaled Broyden.
base: nonlinear-10d
optimizers:
  - {method: soap, steps: 6000, rate: 0.01}
  - {method: broyden, steps: 10000, points: 3072}
