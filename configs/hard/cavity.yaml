# The lid-driven cavity at a Reynolds number of 1,000. The velocity jumps at the lid's corners.
problem:
  coordinates: {x: [0, 1], y: [0, 1]}
  unknowns: [u, v, p]
  define: {nu: 1/1000}
  equations:
    - u*u_x + v*u_y = nu*lap(u) - p_x
    - u*v_x + v*v_y = nu*lap(v) - p_y
    - u_x + v_y = 0
  conditions:
    y.max: [u = 1, v = 0]
    boundary: [u = 0, v = 0]
  # On the centre lines, mirrored in x, from O. Botella and R. Peyret, Computers & Fluids 27 (1998), tables 9 and 10.
  reference: cavity.csv
