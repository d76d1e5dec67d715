# The same in nanometres, with a solution of a millionth.
problem:
  coordinates: {x: [0, 1e9], y: [0, 1e9]}
  equations: [-lap(u) = 5e-24*pi^2*sin(pi*x/1e9)*sin(2*pi*y/1e9)]
  conditions: {boundary: u = 0}
  exact: {u: 1e-6*sin(pi*x/1e9)*sin(2*pi*y/1e9)}
