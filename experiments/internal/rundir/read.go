package rundir

import (
	"bytes"
	"errors"
	"io/fs"
	"path/filepath"

	"github.com/aas-pinn/aas/experiments/config"
	"github.com/aas-pinn/aas/experiments/internal/table"
	"github.com/aas-pinn/aas/models/input"
	"github.com/aas-pinn/aas/models/pde"
)

// Run is a stored run. Its methods read their file when called; if the run did
// not get as far as writing it, the error matches fs.ErrNotExist.
type Run struct {
	Path   string
	Result Result
}

// Read reads the result of the run at path. If there is none, the error is an
// *input.Error that also matches fs.ErrNotExist.
func Read(path string) (*Run, error) {
	result, err := readResult(path)
	if errors.Is(err, fs.ErrNotExist) {
		cause := "this is not a run directory"
		if exists(path, markerFile) {
			cause = "the run has no result yet"
		}
		err = refusal{input.Errorf(path, "%s: there is no %s", cause, resultFile), fs.ErrNotExist}
	}
	if err != nil {
		return nil, err
	}
	if result.Status == Running && !InUse(path) {
		// It was killed, or has ended since the result was read.
		result, err = readResult(path)
		if err != nil {
			return nil, err
		}
		if result.Status == Running {
			result.Status = Interrupted
		}
	}
	return &Run{path, result}, nil
}

func (r *Run) file(name string) string { return filepath.Join(r.Path, name) }

// Settings returns the resolved config, whatever methods it names.
func (r *Run) Settings() (config.Settings, error) { return config.ReadSettings(r.file(ConfigFile)) }

// Metrics returns the history of the training.
func (r *Run) Metrics() (table.Table, error) {
	text, err := readFile(r.file(metricsFile))
	if err != nil {
		return table.Table{}, err
	}
	t, err := table.ReadAll(bytes.NewReader(text))
	if err != nil {
		return t, damaged(r.file(metricsFile), err)
	}
	return t, nil
}

// Points returns the snapshots of the training points: the column step, then the coordinates.
func (r *Run) Points() (t table.Table, err error) {
	err = loadArchive(r.file(pointsFile), func(a *archive, names []string) {
		t.Names = names
		for i, name := range names {
			t.Columns = append(t.Columns, a.get(numbered(i, name)).Values)
		}
	})
	return t, err
}

// Fields returns the solution and its companions on grids.
func (r *Run) Fields() (fields []Field, err error) {
	err = loadArchive(r.file(fieldsFile), func(a *archive, labels []fieldLabel) {
		for i, l := range labels {
			values := func(part string) []float64 { return a.get(numbered(i, part)).Values }
			fields = append(fields, Field{l.Name, l.Kind, l.Slice, l.Axes, values("x"), values("y"), values("values")})
		}
	})
	return fields, err
}

// Weights returns the trained weights in the order in which they were saved.
func (r *Run) Weights() (pde.Tensors, error) { return readWeights(r.file(weightsFile)) }
