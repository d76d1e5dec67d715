# Each edge has its own normal.
problem:
  coordinates: {x: [0, 1], y: [0, 1]}
  equations: [lap(u) = 0]
  conditions:
    x.min: dn(u) = -cos(y) - y
    y.min: dn(u) = -x
    y.max: dn(u) = x - exp(x)*sin(1)
    x.max: u = exp(1)*cos(y) + y
  exact: {u: exp(x)*cos(y) + x*y}
