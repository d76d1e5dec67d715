# peak, to a tighter tolerance.
base: peak
tolerance: 1e-8
effort: 3
