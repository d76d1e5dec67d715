package optim

import (
	"math"

	"github.com/aas-pinn/aas/graph/internal/dense"
	"github.com/aas-pinn/aas/graph/internal/kernel"
	"github.com/aas-pinn/aas/graph/state"
)

// FirstOrder holds the settings that Adam and SOAP share.
type FirstOrder struct {
	Stage   `yaml:",inline"`
	Rate    float64 `yaml:"rate" above:"0" doc:"Peak learning rate."`
	Warmup  float64 `yaml:"warmup" min:"0" below:"1" doc:"Share of the steps over which the rate rises from zero."`
	Decay   float64 `yaml:"decay" min:"0" max:"1" doc:"The last rate over the peak rate, reached along a cosine."`
	Beta1   float64 `yaml:"beta1" min:"0" below:"1" doc:"Memory of the mean gradient."`
	Beta2   float64 `yaml:"beta2" min:"0" below:"1" doc:"Memory of the mean squared gradient."`
	Epsilon float64 `yaml:"epsilon" above:"0" doc:"Added to the root mean square gradient."`
}

// Needs implements Options.
func (*FirstOrder) Needs(Size) Needs { return Needs{StepsPerDraw: 1, TicksPerDraw: 1} }

// coefficients returns those of kernel.Moments after that many steps.
func (o *FirstOrder) coefficients(done int) [4]float64 {
	t, steps := float64(done+1), float64(o.Steps)
	rate := o.Rate * min(1, t/(o.Warmup*steps)) * (o.Decay + (1-o.Decay)*(1+math.Cos(math.Pi*min(1, t/steps)))/2)
	unbias := math.Sqrt(1 - math.Pow(o.Beta2, t))
	return [4]float64{1 - o.Beta1, 1 - o.Beta2, o.Epsilon * unbias, rate * unbias / (1 - math.Pow(o.Beta1, t))}
}

// moments are Adam's running means for one matrix.
type moments struct {
	first, second dense.Matrix
	kernels       *kernel.Kernels
	call          []kernel.Call
}

// newMoments prepares to turn the gradient in m into a step, in place.
func newMoments(k *kernel.Kernels, m dense.Matrix) moments {
	first := dense.New(m.Rows, m.Cols)
	second := dense.New(m.Rows, m.Cols)
	update := k.Apply(kernel.Moments, m.Bytes(), m.Pointer(), m.Pointer(), first.Pointer(), second.Pointer())
	return moments{first, second, k, []kernel.Call{update}}
}

func (m *moments) update(coefficients [4]float64) {
	m.kernels.SetCoefficients(&m.call[0], coefficients[:]...)
	kernel.Run(m.call)
}

func (m *moments) Persist(s state.Store) {
	s.Fixed("first", m.first.Data)
	s.Fixed("second", m.second.Data)
}
