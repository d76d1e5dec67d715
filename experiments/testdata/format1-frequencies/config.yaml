problem:
  coordinates:
    x: [0, 1]
  equations:
    - u_xx = -9*sin(3*x)
  conditions:
    boundary:
      - u = sin(3*x)
  exact:
    u: sin(3*x)
network:
  width: 5
  depth: 1
  activation: silu
  initial_scale: 3
  initial_bias: 1
  output_scale: 0.1
  fourier: 2
  fourier_scale: 1
sampler:
  method: sobol
  points: 32
boundary_points: 192
optimizers:
  - method: broyden
    steps: 30
    redraw: 100
scaling: auto
precision: float32
seed: 0
measures:
  few:
    grid: 9
