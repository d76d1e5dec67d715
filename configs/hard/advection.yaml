# A wave that travels 13 times around a ring.
problem:
  coordinates: {x: [0, 2*pi]}
  time: {t: [0, 1]}
  periodic: [x]
  define: {speed: 80}
  equations:
    - u_t + speed*u_x = 0
  conditions:
    initial: u = sin(x)
  exact:
    u: sin(x - speed*t)
