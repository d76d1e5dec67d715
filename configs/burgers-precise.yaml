# burgers, to a tighter tolerance.
base: burgers
tolerance: 1e-7
