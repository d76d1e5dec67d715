# The tables of `aas reproduce`. To add a method, add a row and give this file to `aas sweep`.
#
# A run starts from the config that a key of `problems` names. Then come the `set`
# of its table, of its problem, of its row, and of the problem under that row;
# with --quick, the four `quick` in the same order; and last the user's --set.
name: paper
seeds: 3
quick_seeds: 1
quick_note: Its runs are far too short to converge. They show that everything works, not which method wins.

tables:
  - title: The paper's methods, retuned
    folder: protocol
    notes:
      - "From the authors' slides: the equations, and the objective of AAS (penalty ∫|∇p|², raw r², unweighted descent)."
      - "From the code of their earlier method, DAS: six tanh layers of 32, KRnet with six couplings of width 24 in each stage, as many boundary points as interior ones, float32, Adam, five stages, and the measures of error."
      - "Assumed: width 32 in 10-D too, the grid {-0.1, 0, 0.1}¹⁰ for its error, β = 20 in 2-D, steps of 512 points, and an ascent every 10 steps."
      - "Changed: Adam's rate peaks at 3e-3 and decays, where the DAS code holds it at 1e-4. In 10-D it peaks at 1e-2, with a momentum of 0.98. The flow's is 1e-3."
      - "Changed: the boundary weighs 1,000 (100 in 10-D), not 1, and in 2-D the first layer starts four times as wide as Glorot's, with random biases."
      - "Changed: DAS draws 10,240 points a stage, not 1,000, and weighs them by a power of 1/p. DAS-R keeps a quarter of them uniform."
      - "Changed: in 2-D, the flow of AAS starts uniform. In 10-D its β is 2e-5; at the slides' 10 it does not find the peak."
    set: &protocol
      seed: &fresh 10   # no setting was tuned on seeds 10 to 14
      network: {width: 32, depth: 6, activation: tanh, initial_scale: 4, initial_bias: 1, output_scale: 1}
      scaling: none
      weights: {boundary: 1000}
      sampler.points: 512
      boundary_points: 512
      optimizers: [{method: adam, steps: 40000, rate: 3e-3}]
    quick: {optimizers.0.steps: 1000}
    problems:
      peak: {}
      two-peak: {}
      nonlinear-10d:
        set: &ten {network.initial_scale: 1, network.initial_bias: 0, weights.boundary: 100, optimizers.0.rate: 1e-2, optimizers.0.beta1: 0.98}
        quick: {optimizers.0.steps: 300}
    rows:
      - {label: PINN, published: PINN, set: {sampler.method: fixed}}
      - {label: RAR, published: RAR, set: {sampler.method: rar}}
      - label: DAS-G
        published: DAS-G
        set:
          sampler: &das
            {method: das-g, stages: 5, size: 20, flow_steps: 500, rate: 1e-3, uniform_share: 0, sequence: uniform,
             anchor: false, tempering: 0, importance: 0.5, contrast: 1e300, ramp: 0,
             flow: &krnet {method: krnet, layers: 6, width: 24, cells: 32, prior: normal}}
        quick: &briefly {sampler.flow_steps: 20, sampler.size: 2}
        problems: &quarter
          nonlinear-10d: {set: {sampler.importance: 0.25}}
      - label: DAS-R
        published: DAS-R
        set: {sampler: {<<: *das, method: das-r, uniform_share: 0.25, importance: 1}}
        quick: *briefly
        problems: *quarter
      - label: AAS
        published: AAS
        set:
          sampler: &printed
            {method: aas, beta: 20, penalty: gradient, normalize: false, coverage: 0, tempering: 0, anchor: false,
             importance: 0, uniform_share: 0, sequence: uniform, rate: 1e-3, flow: *krnet}
          sampler.flow.prior: uniform
        problems:
          nonlinear-10d: {set: {sampler.beta: 2e-5, sampler.flow.prior: normal}}

  - title: Nothing tuned
    folder: untuned
    notes:
      - "The DAS code's settings: Glorot weights, a boundary weight of 1, 1,000 interior and 1,000 boundary points, Adam at a constant 1e-4, five stages of 3,000 steps, and KRnet fitted for 3,000 steps from a rate of 1e-4."
      - "Assumed for AAS: β = 10, and an ascent at every step."
      - "Unlike that code: the flow has tanh for ReLU, is fitted on fresh points, and its rate decays to a tenth. A step of DAS-G takes 1,000 points of its grown set, not all."
    set:
      seed: *fresh
      network: {width: 32, depth: 6, activation: tanh, initial_scale: 1, initial_bias: 0, output_scale: 1}
      scaling: none
      sampler.points: 1000
      boundary_points: 1000
      optimizers: [{method: adam, steps: 15000, rate: 1e-4, warmup: 0, decay: 1, epsilon: 1e-7}]
    quick: {optimizers.0.steps: 200}
    problems:
      peak: {}
      two-peak: {}
    rows:
      - {label: PINN, published: PINN, set: {sampler.method: fixed}}
      - label: DAS-G
        published: DAS-G
        set: {sampler: &theirs {<<: *das, size: 1, flow_steps: 3000, rate: 1e-4, importance: 0}}
        quick: {sampler.flow_steps: 20}
      - label: DAS-R
        published: DAS-R
        set: {sampler: {<<: *theirs, method: das-r}}
        quick: {sampler.flow_steps: 20}
      - {label: AAS, published: AAS, set: {sampler: {<<: *printed, beta: 10, rate: 1e-4, every: 1}}}

  - title: Our optimizers and aids
    folder: defaults
    notes:
      - Every method has the same network, initial weights, loss weights, steps and points a step.
      - RAD, DAS and both kinds of AAS start at the sources, temper the residual, and have tempered importance weights.
      - AAS is the default sampler. The game has the paper's reward, r² itself, where the default divides that by the density.
    set:
      seed: *fresh
      optimizers: [{method: soap, steps: 2000, rate: 0.01}, {method: broyden, steps: 1500, points: 2048}]
    quick: {optimizers: [{method: soap, steps: 300, rate: 0.01}]}
    problems:
      peak: {}
      two-peak: {}
      nonlinear-10d: {}
    rows:
      - {label: PINN, published: PINN, set: {sampler.method: fixed}}
      - {label: RAR, published: RAR, set: {sampler.method: rar}}
      - {label: RAD, set: {sampler: {method: rad, candidates: 50, every: 100, importance: 1, tempering: 0.1, anchor: true}}}
      - {label: DAS-G, published: DAS-G, set: {sampler: {method: das-g, importance: 0.5}}, quick: &hastily {sampler.flow_steps: 5, sampler.size: 1}}
      - {label: DAS-R, published: DAS-R, set: {sampler: {method: das-r, importance: 1}}, quick: *hastily}
      - {label: The game, set: {sampler: {method: aas, coverage: 0, beta: 1e-2}}}
      - {label: AAS, published: AAS, set: {sampler.method: aas}}

  - title: Readings of the penalty in 10-D
    folder: beta
    notes:
      - AAS as in the first table, in a tenth of the steps. The slides give β = 10.
      - A penalty on log p is ∫|∇p|²/p. A normalised ascent divides r² by its mean.
    set: {<<: *protocol, sampler: *printed}
    quick: {optimizers.0.steps: 100}
    problems:
      nonlinear-10d: {set: {<<: *ten, optimizers.0.steps: 4000}}
    rows:
      - {label: "on p, β = 10", set: {sampler.beta: 10}}
      - {label: "on p, normalised, β = 10", set: {sampler.beta: 10, sampler.normalize: true}}
      - {label: "on log p, β = 10", set: {sampler.beta: 10, sampler.penalty: fisher}}
      - {label: "on log p, normalised, β = 10", set: {sampler.beta: 10, sampler.penalty: fisher, sampler.normalize: true}}
      - {label: "on p, β = 0.1", set: {sampler.beta: 0.1}}
      - {label: "on p, β = 2e-5", set: {sampler.beta: 2e-5}}
