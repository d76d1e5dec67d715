package stored

import (
	"io"
	"slices"

	"github.com/aas-pinn/aas/experiments/internal/onnx"
	"github.com/aas-pinn/aas/models/input"
)

// ExportONNX writes a model that computes what Predict does. Its input, points, has a row
// for each point, and it has an output named for each unknown and formula. All are float64.
func (s *Solution) ExportONNX(w io.Writer, formulas ...string) error {
	formulas = slices.Concat(s.problem.Shown, formulas)
	model := onnx.New(s.Domain.Names)
	var names []string
	for k, piece := range s.pieces {
		compiled, weights, err := s.evaluator.Compile(piece, formulas...)
		if err != nil {
			return err
		}
		if compiled.Normal || compiled.Nonlocals != nil {
			return input.Errorf("--formula", "an exported formula may not have dn, an integral or at; use aas predict for those")
		}
		names = compiled.Names
		if !s.pieces.InWindows() {
			model.Everywhere(compiled.Program, weights)
			break
		}
		from, to := s.pieces.Span(s.problem, k)
		model.Between(s.Domain.Space(), from, to, compiled.Program, weights)
	}
	if slices.Contains(names, onnx.Input) {
		return input.Errorf("", "%s is the name of the model's input, and cannot be that of an output", onnx.Input)
	}
	_, err := w.Write(model.Encode(s.Result.Name, names))
	return err
}
