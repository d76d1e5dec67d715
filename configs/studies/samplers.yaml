# The samplers in automatic runs of equal work, on smooth and on sharp problems.
seeds: 3
quick_note: Its runs end after a few steps.
tables:
  - title: Samplers at equal work
    folder: work
    notes:
      - Every run spends the same counted operations, its sampler's included, and has no correction.
    set: {correction: none, tolerance: 1e-10, effort: 0.008}
    quick: {effort: 0.0005}
    problems:
      helmholtz: {}
      burgers: {}
      sharp/lorentz-3d: {}
      sharp/shell-6d: {}
      sharp/sech-6d: {set: {effort: 0.012}}
      sharp/graded-9d: {set: {effort: 0.016}}
    rows:
      - {label: AAS}
      - {label: The game, set: {sampler: {coverage: 0, beta: 1e-2}}}
      - {label: DAS-R, set: {sampler: {method: das-r, importance: 1}}}
      - {label: RAD, set: {sampler: {method: rad, candidates: 50, every: 100, importance: 1, tempering: 0.1, anchor: true}}}
      - {label: Sobol, set: {sampler.method: sobol}}
