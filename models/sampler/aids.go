package sampler

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// Weighing holds the settings of importance weights, which make up for where the points were drawn.
type Weighing struct {
	Importance float64 `yaml:"importance" min:"0" max:"1" doc:"Points weigh their density to minus this power in the loss; 0 is the published, unweighted method."`
	Contrast   float64 `yaml:"contrast" min:"1" doc:"That power is lowered until a typical point of the densest part weighs no less than one over this."`
	Ramp       float64 `yaml:"ramp" min:"0" max:"1" doc:"Share of the training over which that power rises from 0."`
}

var unweighted = Weighing{Contrast: 100, Ramp: 0.15}

// weigh turns the logarithms of densities, relative to the uniform one, into weights with a mean of 1.
// In many dimensions the density spans so many orders that the full power would hide the peak again.
func (o Weighing) weigh(values []float64, clock, steps int) {
	power := o.Importance * min(1, float64(clock+1)/(o.Ramp*float64(steps)))
	var sum, squares float64 // of the logarithms above zero; their ratio is typical of the densest part
	for _, logDensity := range values {
		if logDensity > 0 {
			sum += logDensity
			squares += logDensity * logDensity
		}
	}
	if limit := math.Log(o.Contrast); squares > limit*sum {
		power *= limit * sum / squares
	}
	for i, logDensity := range values {
		values[i] = math.Exp(-power * logDensity)
	}
	floats.Scale(float64(len(values))/floats.Sum(values), values)
}

// Seeking holds the settings that help a sampler to find a narrow feature.
type Seeking struct {
	Tempering float64 `yaml:"tempering" min:"0" below:"1" doc:"Least effective share of a step's points when the density follows r². That is flattened by a power until the share is met."`
	Anchor    bool    `yaml:"anchor" doc:"Start at the sources. A flow climbs to them before training, and the more concentrated they are, the larger the share of its reward that they keep."`
}

// temper flattens rewards until (Σ w·r)² / Σ (w·r)², the number of points that count, is at least some number. Far from a peak
// in many dimensions, the nearest point would otherwise be all that counts. It returns Σ w·r. Without weights, all are 1.
func temper(rewards, weights []float64, effective float64) (total float64, flattened bool) {
	const mostRounds = 30
	for round := 0; ; round++ {
		largest := floats.Max(rewards)
		if !(largest > 0) {
			return 0, false
		}
		var sum, squares float64
		for i, r := range rewards {
			term := r / largest
			if weights != nil {
				term *= weights[i]
			}
			sum += term
			squares += term * term
		}
		if round == mostRounds || sum*sum >= effective*squares {
			return sum * largest, round > 0
		}
		for i, r := range rewards { // to the power 3/4
			root := math.Sqrt(r / largest)
			rewards[i] = largest * root * math.Sqrt(root)
		}
	}
}
