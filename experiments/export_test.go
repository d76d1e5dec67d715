package experiments

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/graph/graphtest"
	"github.com/aas-pinn/aas/models/domain"
)

const runONNX = `
import json, sys
import numpy, onnx, onnxruntime
onnx.checker.check_model(sys.argv[1], full_check=True)
session = onnxruntime.InferenceSession(sys.argv[1])
names = [output.name for output in session.get_outputs()]
values = session.run(names, {"points": numpy.array(json.load(sys.stdin), float).T.copy()})
json.dump({name: column.ravel().tolist() for name, column in zip(names, values)}, sys.stdout)
`

func TestOnnxruntimeComputesWhatPredictDoes(t *testing.T) {
	python := os.Getenv("AAS_PYTHON")
	if python == "" {
		t.Skip("set AAS_PYTHON to a Python with onnx and onnxruntime")
	}
	const few = "optimizers=[{method: soap, steps: 20}]"
	for name, c := range map[string]struct {
		config, formula string
		sets            []string
	}{
		"correction": {"heat", "u_xx", nil},
		"windows":    {write(t, swing), "u_t", small},
		"periodic":   {"hard/kdv", "residual", []string{"tolerance=1e-2"}},
		"transform":  {"burgers", "erf(u) + atan2(u_x, 2) + abs(x)^1.5", []string{few, "problem.transform.u=t*(1 - x^2)*u - sin(pi*x)", "network.fourier=3"}},
		"regions":    {"examples/layers", "grad(T)", []string{"tolerance=1e-3"}},
		"table":      {"examples/soil", "residual", []string{few, "network.method=pirate"}},
		"complex":    {"examples/packet", "abs(psi)", []string{few, "network.method=modified"}},
		"vector":     {"nonlinear-10d", "lap(u)", []string{few, "sampler.method=sobol"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			_, dir := run(t, c.config, c.sets...)
			s := must(Load(dir, Options{Threads: 1}))
			defer s.Close()
			var model bytes.Buffer
			file := filepath.Join(dir, "model.onnx")
			if err := errors.Join(s.ExportONNX(&model, c.formula), os.WriteFile(file, model.Bytes(), 0o666)); err != nil {
				t.Fatal(err)
			}
			x := graph.Columns(s.Domain.Dim(), 50)
			s.Domain.Sample(domain.NewSequence(domain.Uniform, len(x), 1), x)
			cmd := exec.Command(python, "-c", runONNX, file)
			cmd.Stdin, cmd.Stderr = bytes.NewReader(must(json.Marshal(x))), t.Output()
			var got map[string][]float64
			if out, err := cmd.Output(); err != nil || json.Unmarshal(out, &got) != nil {
				t.Fatalf("%v: %s", err, out)
			}
			want := must(s.Predict(x, c.formula))
			for k, name := range want.Names[len(x):] {
				graphtest.Close(t, name, got[name], want.Columns[len(x)+k], 1e-7)
			}
		})
	}
}
