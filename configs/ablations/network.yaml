# The plain perceptron, the modified MLP and PirateNet, with equal steps.
base: burgers
network: {width: 20, depth: 6, activation: tanh}
optimizers:
  - {method: soap, steps: 2000}
sweep:
  seeds: 3
  grid:
    network.method: [mlp, modified, pirate]
