# Kovasznay's steady flow behind a grid: the Navier–Stokes equations at Re = 40.
problem:
  coordinates: {x: [-0.5, 1], y: [-0.5, 1.5]}
  unknowns: [u, v, p]
  define:
    Re: 40
    lambda: Re/2 - sqrt(Re^2/4 + 4*pi^2)
  equations:
    - u*u_x + v*u_y + p_x = lap(u)/Re
    - u*v_x + v*v_y + p_y = lap(v)/Re
    - u_x + v_y = 0
  conditions:
    boundary: [u = manufactured, v = manufactured]
    x.max: [u = manufactured, v = manufactured, p = manufactured]   # fixes the constant in p
  exact:
    u: 1 - exp(lambda*x)*cos(2*pi*y)
    v: lambda/(2*pi)*exp(lambda*x)*sin(2*pi*y)
    p: (1 - exp(2*lambda*x))/2
