# nonlinear-10d, to a tighter tolerance.
base: nonlinear-10d
tolerance: 1e-6
effort: 3
