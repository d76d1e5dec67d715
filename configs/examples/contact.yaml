# A round inclusion whose contact with its surroundings resists the flow of heat.
problem:
  coordinates: {x: [-1, 1], y: [-1, 1]}
  regions:
    core: {ball: {center: [0, 0], radius: 0.5}}
  define:
    k: {core: 5, elsewhere: 1}
    heating: {core: 4, elsewhere: 0}
    resistance: 0.1
  equations:
    - -div(k*grad(u)) = heating
  conditions:
    core: [jump(k*dn(u)) = 0, jump(u) = resistance*k*dn(u)]
    boundary: u = -log(4*(x^2 + y^2))/4
  exact:
    u: {core: 0.15 - (x^2 + y^2)/5, elsewhere: -log(4*(x^2 + y^2))/4}
