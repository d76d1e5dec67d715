# The Fokker–Planck equation of an Ornstein–Uhlenbeck process in six dimensions, as its density spreads.
problem:
  coordinates: {x: {size: 6, range: [-3, 3]}}
  time: {t: [0, 1]}
  unknowns: [p]
  define:
    variance: 1 - exp(-2*t)/2
  equations:
    - p_t = div(x*p) + lap(p)
  conditions:
    initial: p = manufactured
    boundary: p = manufactured
  exact:
    p: exp(-sum(x^2)/(2*variance))/(2*pi*variance)^3
