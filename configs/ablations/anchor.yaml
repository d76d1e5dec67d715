# Starting the flow at the sources, and tempering its reward, in 10-D.
base: ablations/base-10d
sweep:
  seeds: 3
  grid:
    sampler.anchor: [true, false]
    sampler.tempering: [0.1, 0]
