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
  - title: The paper's protocol
    folder: protocol
    notes:
      - "From the authors' slides: the equations, and the objective of AAS (penalty ∫|∇p|², raw r², unweighted descent)."
      - "From the code of their earlier method, DAS: six tanh layers of 32, six couplings of width 24, float32, Adam, five stages, and the measures of error."
      - "Assumed: width 32 in 10-D too, the grid {-0.1, 0, 0.1}¹⁰ for its error, β = 20 in 2-D, 40,000 steps of 512 points, and an ascent every 10 steps."
      - "Changed: Adam's rate peaks at 3e-3 and decays, where the DAS code holds it at 1e-4. In 10-D it peaks at 1e-2, with a momentum of 0.98."
      - "Changed: the boundary weighs 1,000 (100 in 10-D), not 1, and in 2-D the first layer starts four times as wide as Glorot's, with random biases."
      - "Changed: DAS draws 10,240 points a stage, not 1,000, which it overfits. DAS-R keeps a quarter of them uniform, and weighs them by 1/p, or in 10-D by its fourth root."
      - "Changed: β is 2e-6 in 10-D. At the slides' β = 10 the flow does not find the peak; see the beta study."
      - "Changed: the flow's couplings are splines on the box, where KRnet's are affine."
    set: &protocol
      network: {width: 32, depth: 6, activation: tanh, initial_scale: 4, initial_bias: 1, output_scale: 1}
      scaling: none
      weights: {boundary: 1000}
      sampler.points: 512
      boundary_points: 128
      optimizers: [{method: adam, steps: 40000, rate: 3e-3}]
    quick: {optimizers.0.steps: 4000}
    problems:
      peak: {}
      two-peak: {}
      nonlinear-10d:
        set: &ten {network.initial_scale: 1, network.initial_bias: 0, weights.boundary: 100, optimizers.0.rate: 1e-2, optimizers.0.beta1: 0.98}
        quick: {optimizers.0.steps: 2000}
    rows:
      - {label: PINN, published: PINN, set: {sampler.method: fixed}}
      - {label: Sobol, set: {sampler.method: sobol}}
      - {label: RAR, published: RAR, set: {sampler.method: rar}}
      - {label: RAD, set: {sampler.method: rad}}
      - label: DAS-G
        published: DAS-G
        set: {sampler: &das {method: das-g, stages: 5, size: 20, flow_steps: 500, uniform_share: 0, sequence: uniform,
                             flow: &krnet {layers: 6, width: 24}}}
        quick: {sampler.flow_steps: 50}
      - label: DAS-R
        published: DAS-R
        set: {sampler: {<<: *das, method: das-r, uniform_share: 0.25, importance: 1}}
        quick: {sampler.flow_steps: 50}
        problems:
          nonlinear-10d: {set: {sampler.importance: 0.25}}
      - label: AAS
        published: AAS
        set:
          sampler: &printed
            {method: aas, beta: 20, penalty: gradient, normalize: false, coverage: 0, tempering: 0, anchor: false,
             importance: 0, uniform_share: 0, sequence: uniform, rate: 1e-3, flow: *krnet}
        problems:
          nonlinear-10d: {set: {sampler.beta: 2e-6}}

  - title: Our default recipe
    folder: defaults
    notes:
      - Every method has the default network, initial weights, optimizers, loss weights, steps and points a step.
      - RAD and DAS get importance weights where trials showed a gain, as AAS has by default. That is in 2-D, with the power 1 for RAD and DAS-R and 0.5 for DAS-G.
    set: {optimizers.0.method: soap} # a recipe, so that every method takes the same steps
    quick: {optimizers.0.steps: 1500, optimizers.1.steps: 8}
    problems:
      peak: {}
      two-peak: {}
      nonlinear-10d: {}
    rows:
      - {label: PINN, published: PINN, set: {sampler.method: fixed}}
      - {label: Sobol, set: {sampler.method: sobol}}
      - {label: RAR, published: RAR, set: {sampler.method: rar}}
      - label: RAD
        set: {sampler: {method: rad, importance: 1}}
        problems: &unweighted
          nonlinear-10d: {set: {sampler.importance: 0}}
      - label: DAS-G
        published: DAS-G
        set: {sampler: {method: das-g, importance: 0.5}}
        quick: {sampler.flow_steps: 20}
        problems: *unweighted
      - label: DAS-R
        published: DAS-R
        set: {sampler: {method: das-r, importance: 1}}
        quick: {sampler.flow_steps: 20}
        problems: *unweighted
      - {label: AAS, published: AAS, set: {sampler.method: aas}}

  - title: The beta study
    folder: beta
    notes:
      - AAS under the paper's protocol, with other weights on the penalty. The 10-D runs have 8,000 steps.
      - "Assumed: the problems, and the values 5, 10 and 20. The small value is that of the 10-D cell."
    set: {<<: *protocol, sampler: *printed}
    quick: {optimizers.0.steps: 1000}
    problems:
      peak: {}
      nonlinear-10d: {set: {<<: *ten, optimizers.0.steps: 8000}}
    rows:
      - {label: beta=2e-6, set: {sampler.beta: 2e-6}}
      - {label: beta=5, set: {sampler.beta: 5}}
      - {label: beta=10, set: {sampler.beta: 10}}
      - {label: beta=20, set: {sampler.beta: 20}}
