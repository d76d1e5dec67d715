# The lowest state of a particle in a box, with E = π²/2. Other guesses of E find other states.
problem:
  coordinates: {x: [0, 1]}
  parameters: {E: 3}
  equations:
    - -u_xx/2 = E*u
  conditions:
    boundary: u = 0
  constraints:
    - integral(u^2) = 1
