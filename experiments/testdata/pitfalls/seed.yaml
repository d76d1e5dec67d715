problem:
  coordinates: {x: [0, 1], y: [0, 1]}
  equations: [-lap(u) = 5*pi^2*sin(pi*x)*sin(2*pi*y)]
  conditions: {boundary: u = 0}
  exact: {u: sin(pi*x)*sin(2*pi*y)}
