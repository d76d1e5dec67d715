package sampler

import "gonum.org/v1/gonum/stat"

func init() { Register(func() Options { return &R3{defaultBudget, 1} }) }

// R3 holds the settings of retain, resample, release (Daw et al., 2023).
type R3 struct {
	Budget `yaml:",inline"`
	Every  int `yaml:"every" min:"1" doc:"Steps between redraws."`
}

// Name implements Options.
func (*R3) Name() string { return "r3" }

// Doc implements Options.
func (*R3) Doc() string {
	return "Retains the points whose |r| is above the mean, and resamples the rest uniformly."
}

// New implements Options.
func (o *R3) New(e Env) (Sampler, error) {
	s := NewSet(e, o.Every)
	s.Revise = func(int) error {
		sizes, err := s.Score(s.ResidualPower(1, 0), s.Points())
		mean := stat.Mean(sizes, nil)
		for c, column := range s.points {
			s.points[c] = column[:0]
			for i, size := range sizes {
				if size > mean {
					s.points[c] = append(s.points[c], column[i])
				}
			}
		}
		return err
	}
	return s, nil
}
