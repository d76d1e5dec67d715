# Equal values at the ends would leave this undetermined; the slopes must match too.
problem:
  coordinates: {x: [0, 2*pi]}
  periodic: [x]
  equations: [-u_xx + u = manufactured]
  exact: {u: exp(sin(x + 1))}
