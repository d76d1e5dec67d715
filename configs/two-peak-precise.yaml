# two-peak, with a long stage of self-scaled Broyden.
base: two-peak
optimizers:
  - {method: soap, steps: 6000, rate: 0.01}
  - {method: broyden, steps: 16000, points: 3072}
