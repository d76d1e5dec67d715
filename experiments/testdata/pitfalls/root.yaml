# A root of the unknown must not turn the loss to NaN.
problem:
  coordinates: {x: [0, 1]}
  equations: ["d(sqrt(u)*u_x, x) = 4*(1 + x)"]
  conditions: {x.min: u = 1, x.max: u = 4}
  exact: {u: (1 + x)^2}
