# two-peak, to a tighter tolerance.
base: two-peak
tolerance: 1e-7
effort: 3
