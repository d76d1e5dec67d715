problem:
  coordinates:
    x: [0, 1]
  time:
    t: [0, 1]
  parameters:
    k: 1
  equations:
    - u_t = k*u_xx
  conditions:
    initial:
      - u = sin(pi*x)
    boundary:
      - u = 0
  exact:
    k: 1/4
    u: exp(-k*pi^2*t)*sin(pi*x)
  observations: observations.csv
network:
  width: 8
  depth: 2
  activation: silu
  initial_scale: 3
  initial_bias: 1
  output_scale: 0.1
  fourier: 0
  fourier_scale: 1
sampler:
  method: aas
  points: 128
  beta: 0.0001
  penalty: fisher
  normalize: true
  every: 10
  coverage: 1
  tempering: 0.1
  anchor: true
  importance: 1
  contrast: 100
  ramp: 0.15
  flow:
    layers: 2
    width: 4
    cells: 3
    blocks: 1
  rate: 0.004
  uniform_share: 0.25
  sequence: sobol
boundary_points: 32
optimizers:
  - method: soap
    steps: 12000
    rate: 0.01
    warmup: 0.02
    decay: 0.001
    beta1: 0.97
    beta2: 0.99
    epsilon: 1e-12
    refresh: 10
  - method: gauss-newton
    steps: 20
    points: 256
    redraw: 1
    damping: 1e-06
    geodesic: true
scaling: auto
precision: float32
seed: 0
