problem:
  coordinates:
    x: [0, 1]
  time:
    t: [0, 1]
  define:
    kappa: 0.1
  equations:
    - u_t = kappa*u_xx
  conditions:
    initial:
      - u = sin(pi*x/2) + sin(5*pi*x/2)/2
    x.min:
      - u = 0
    x.max:
      - dn(u) = 0
  exact:
    u: exp(-kappa*(pi/2)^2*t)*sin(pi*x/2) + exp(-kappa*(5*pi/2)^2*t)*sin(5*pi*x/2)/2
tolerance: 0.01
effort: 1
network:
  width: 6
  depth: 2
  activation: sin-silu
  initial_scale: 4
  initial_bias: 1
  output_scale: 0.1
  fourier: 0
  fourier_scale: 1
sampler:
  method: sobol
  points: 128
boundary_points: 32
scaling: auto
precision: float32
seed: 0
