# burgers, trained for longer on a larger network.
base: burgers
network: {width: 20, depth: 8}
optimizers:
  - {method: soap, steps: 10000}
  - {method: gauss-newton, steps: 250}
