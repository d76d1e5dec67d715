# Optimizers, at about equal wall time.
base: ablations/base
sweep:
  seeds: 3
  grid:
    optimizers:
      - [{method: adam, steps: 11000}]
      - [{method: soap, steps: 10000}]
      - [{method: soap, steps: 3000}, {method: lbfgs, steps: 2500, redraw: 100}]
      - [{method: soap, steps: 3000}, {method: broyden, steps: 1200, redraw: 100}]
      - [{method: soap, steps: 3000}, {method: gauss-newton, steps: 35}]
