# peak, to a tighter tolerance, with the correction on splines.
base: peak
tolerance: 1e-9
effort: 3
correction: auto
