package solve

import (
	"github.com/aas-pinn/aas/experiments/evaluate"
	"github.com/aas-pinn/aas/experiments/train"
	"github.com/aas-pinn/aas/models/input"
)

// Options are the settings of one run.
type Options struct {
	Tolerance     float64    `yaml:"tolerance" above:"0" below:"1" doc:"An automatic run works until its estimated error is below this."`
	Effort        float64    `yaml:"effort" above:"0" max:"10000" doc:"An automatic run gives up after this much work; 1 is some minutes of one core."`
	Correction    string     `yaml:"correction" enum:"auto,none" doc:"auto lets an automatic run in one or two dimensions add its estimated error, as splines, to a network that is within 10%; none keeps to the network alone."`
	From          input.Text `yaml:"from,omitempty" doc:"A run directory whose solution to start from."`
	train.Options `yaml:",inline"`
	Measures      input.Map[evaluate.Measure] `yaml:"measures,omitempty" doc:"Named point sets on which the error is measured. The first gives the headline errors."`
}
