# Hourly temperatures at the surface warm and cool the soil below.
problem:
  coordinates: {z: [0, 0.5]}
  time: {t: [0, 48]}
  tables:
    surface: soil.csv
  unknowns: [T]
  equations:
    - T_t = 0.002*T_zz
  conditions:
    initial: T = 15
    z.min: T = surface(t)
    z.max: dn(T) = 0
