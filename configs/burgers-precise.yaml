# burgers, to a tighter tolerance.
base: burgers
tolerance: 1e-9
effort: 3
