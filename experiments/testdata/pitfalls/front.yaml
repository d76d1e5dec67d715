# A sequence that restarts would leave gaps at the front.
problem:
  coordinates: {x: [-1, 1]}
  define: {g: tanh(50*(x - 0.3))}
  equations: [u_xx = -5000*g*(1 - g^2)]
  conditions: {boundary: u = g}
  exact: {u: g}
