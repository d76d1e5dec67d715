problem:
  coordinates:
    x: [0, 1]
    y: [0, 1]
  equations:
    - lap(u) = 0
  conditions:
    boundary:
      - u = x
  observations: observations.csv
network:
  width: 32
  depth: 6
  activation: tanh
  initial_scale: 1
  initial_bias: 0
  output_scale: 0
  fourier: 0
  fourier_scale: 1
sampler:
  method: aas
  points: 1024
  beta: 0.01
  penalty: fisher
  normalize: true
  every: 10
  importance: 1
  contrast: 100
  flow:
    layers: 6
    width: 24
    cells: 3
    blocks: 1
  rate: 0.002
  uniform_share: 0.25
  sequence: sobol
boundary_points: 512
optimizers:
  - method: soap
    steps: 20000
    rate: 0.003
    warmup: 0.02
    decay: 0.001
    beta1: 0.97
    beta2: 0.99
    epsilon: 1e-12
    refresh: 10
scaling: auto
precision: float32
seed: 0
