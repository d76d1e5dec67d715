# The size of the flow in 10-D, and KRnet's frozen blocks.
base: ablations/base-10d
sweep:
  seeds: 3
  grid:
    sampler.flow:
      - {layers: 2, width: 8}
      - {layers: 4, width: 16}
      - {layers: 4, width: 16, blocks: 2}
      - {layers: 6, width: 24}
