# Lorenz's system, on its way into chaos.
problem:
  time: {t: [0, 20]}
  unknowns: [x, y, z]
  define: {sigma: 10, rho: 28, beta: 8/3}
  equations:
    - x_t = sigma*(y - x)
    - y_t = x*(rho - z) - y
    - z_t = x*y - beta*z
  conditions:
    initial: [x = 1, y = 1, z = 1]
  reference: lorenz.csv             # by Runge–Kutta
