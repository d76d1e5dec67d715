# The training step that is timed against JAX and PyTorch; see docs/performance.md.
problem:
  coordinates: {x: {size: 2, range: [-1, 1]}}
  equations: [-lap(u) + u - u^3 = manufactured]
  conditions: {boundary: u = manufactured}
  exact: {u: exp(-10*sum(x^2))}
network: {width: 32, depth: 6, activation: tanh}
sampler: {method: uniform, points: 512}
boundary_points: 512
optimizers: [{method: adam, steps: 1000000}]
precision: float32
