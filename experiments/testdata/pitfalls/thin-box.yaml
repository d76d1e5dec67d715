# Two faces hold 10/19 of the area.
problem:
  coordinates: {a: [0, 0.1], x: {size: 9, range: [0, 1]}}
  equations: [lap(u) = 20]
  conditions: {boundary: u = a^2 + sum(x^2) + a*x9}
  exact: {u: a^2 + sum(x^2) + a*x9}
