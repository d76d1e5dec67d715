# Steady flow past a cylinder in a channel: case 2D-1 of Schäfer and Turek (1996).
# The drag and lift coefficients, 500 times the force on the cylinder, are known to be 5.579535 and 0.010619.
problem:
  coordinates: {x: [0, 2.2], y: [0, 0.41]}
  holes:
    cylinder: {ball: {center: [0.2, 0.2], radius: 0.05}}
  unknowns: [u, v, p]
  define: {nu: 0.001, fastest: 0.3, height: 0.41}
  equations:
    - u*u_x + v*u_y = nu*lap(u) - p_x
    - u*v_x + v*v_y = nu*lap(v) - p_y
    - u_x + v_y = 0
  conditions:
    x.min: [u = 4*fastest*y*(height - y)/height^2, v = 0]
    x.max: [p = nu*u_x, v_x = 0]
    boundary: [u = 0, v = 0]
  quantities:                       # the normal points into the cylinder
    drag: 500*integral(p*dn(x) - nu*dn(u), cylinder)
    lift: 500*integral(p*dn(y) - nu*dn(v), cylinder)
