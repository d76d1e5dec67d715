# nonlinear-10d, trained for longer.
base: nonlinear-10d
optimizers:
  - {method: soap, steps: 8000}
  - {method: gauss-newton, steps: 400}
