# On a hole, the normal points into the hole.
problem:
  coordinates: {x: [-2, 2], y: [-2, 2]}
  inside: {rim: {ball: {center: [0, 0], radius: 2}}}
  holes: {core: {ball: {center: [0, 0], radius: 1}}}
  equations: [lap(u) = 0]
  conditions: {core: dn(u) = -1, boundary: u = 0}
  exact: {u: log(sqrt(x^2 + y^2)/2)}
