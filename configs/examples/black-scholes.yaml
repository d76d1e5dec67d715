# The price of a call option, from its payoff at the last time.
problem:
  coordinates: {S: [20, 400]}
  time: {t: [0, 1]}
  unknowns: [V]
  define:
    strike: 100
    rate: 0.05
    sigma: 0.2
    left: max(1 - t, 1e-30)
    d1: (log(S/strike) + (rate + sigma^2/2)*left)/(sigma*sqrt(left))
    d2: d1 - sigma*sqrt(left)
    discounted: strike*exp(-rate*(1 - t))
  equations:
    - V_t + sigma^2/2*S^2*V_SS + rate*S*V_S = rate*V
  conditions:
    final: V = max(S - strike, 0)
    S.min: V = 0
    S.max: V = S - discounted
  exact:
    V: S*(1 + erf(d1/sqrt(2)))/2 - discounted*(1 + erf(d2/sqrt(2)))/2
