# The stationary density of a particle in a double well, from its Fokker–Planck equation.
problem:
  coordinates: {x: [-2.5, 2.5]}
  unknowns: [p]
  define:
    flux: (x - x^3)*p - p_x/2
  equations:
    - flux_x = 0
  conditions:
    boundary: flux = 0
  constraints:
    - integral(p) = 1
  quantities:
    variance: integral(x^2*p)
