# The size of the flow.
base: ablations/base
sweep:
  seeds: 3
  grid:
    sampler.flow: [{layers: 2, width: 8}, {layers: 4, width: 16}, {layers: 6, width: 24}]
