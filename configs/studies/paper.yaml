# The tables of `aas reproduce`.
#
# A run starts from the config that a key of `problems` names. Then come the `set`
# of its table, of its problem, of its row, and of the problem under that row;
# with --quick, the four `quick` in the same order; and last the user's --set.
seeds: 3
quick_seeds: 1
quick_note: Quick runs are far too short to converge. They show that everything works, not which method wins.

tables:
  - title: The paper's protocol
    folder: protocol
    notes:
      - "From the authors' slides: the three equations, and the objective of AAS (penalty ∫|∇p|², raw r², unweighted descent)."
      - "From the code of their earlier method, DAS: six tanh layers of 32, Glorot-uniform weights, float32, Adam, boundary weight 1, five stages, and the measures of error."
      - "Assumed: width 64 in 10-D, the grid {-0.1, 0, 0.1}¹⁰ for its error, β = 5 in 2-D, and the numbers of points and steps."
      - "Changed: Adam's rate peaks at 3e-3 and decays along a cosine, where the DAS code holds it at 1e-4."
      - "Changed: the flow's couplings are piecewise quadratic on the box, where KRnet's are affine."
    set:
      network: {width: 32, depth: 6, activation: tanh, initial_scale: 1, fourier: 0}
      scaling: none
      precision: float32
      sampler.points: 512
      boundary_points: 512
      optimizers: [{method: adam, steps: 100000, rate: 3e-3}]
    quick: {optimizers.0.steps: 3000}
    problems:
      peak: {}
      two-peak: {}
      nonlinear-10d:
        set: {network.width: 64, sampler.points: 1024, optimizers.0.steps: 10000}
        quick: {optimizers.0.steps: 300}
    rows:
      - {label: PINN, published: PINN, set: {sampler.method: fixed}}
      - {label: Sobol, set: {sampler.method: sobol}}
      - {label: RAR, published: RAR, set: {sampler.method: rar}}
      - {label: RAD, set: {sampler.method: rad}}
      - {label: DAS-G, published: DAS-G, set: {sampler: {method: das-g, stages: 5, uniform_share: 0, sequence: uniform}}}
      - {label: DAS-R, published: DAS-R, set: {sampler: {method: das-r, stages: 5, uniform_share: 0, sequence: uniform}}}
      - label: AAS
        published: AAS
        set:
          sampler: &printed {method: aas, beta: 5, penalty: gradient, normalize: false, importance: 0, uniform_share: 0, sequence: uniform}
        problems:
          nonlinear-10d: {set: {sampler.beta: 10}}

  - title: Our defaults
    folder: defaults
    notes:
      - Every method has the network, initial weights, optimizer, loss weights and steps of the built-in config, and its own default options.
    set: {optimizers.0.steps: 10000}
    quick: {optimizers.0.steps: 1000}
    problems:
      peak: {}
      two-peak: {}
      nonlinear-10d:
        set: {optimizers.0.steps: 6000}
        quick: {optimizers.0.steps: 300}
    rows:
      - {label: PINN, published: PINN, set: {sampler.method: fixed}}
      - {label: Sobol, set: {sampler.method: sobol}}
      - {label: RAR, published: RAR, set: {sampler.method: rar}}
      - {label: RAD, set: {sampler.method: rad}}
      - {label: DAS-G, published: DAS-G, set: {sampler.method: das-g}}
      - {label: DAS-R, published: DAS-R, set: {sampler.method: das-r}}
      - {label: AAS, published: AAS, set: {sampler.method: aas}}

  - title: The β study
    folder: beta
    notes:
      - AAS under the paper's protocol, with other weights on the penalty.
      - "Assumed: the problem, and the values 5, 10 and 20."
    set:
      network: {width: 32, depth: 6, activation: tanh, initial_scale: 1, fourier: 0}
      scaling: none
      precision: float32
      sampler: *printed
      sampler.points: 512
      boundary_points: 512
      optimizers: [{method: adam, steps: 100000, rate: 3e-3}]
    quick: {optimizers.0.steps: 3000}
    problems:
      peak: {}
    rows:
      - {label: beta=5, set: {sampler.beta: 5}}
      - {label: beta=10, set: {sampler.beta: 10}}
      - {label: beta=20, set: {sampler.beta: 20}}
