// Package rundir stores runs and studies on disk, as docs/formats.md describes.
//
// Open gives the one process that may write to a run directory; Read serves any
// number of readers, also while the run goes on. Every file is replaced
// atomically, so a kill or a full disk leaves the version before it.
package rundir

import (
	"errors"
	"io"
	"io/fs"
	"path/filepath"

	"github.com/aas-pinn/aas/experiments/config"
	"github.com/aas-pinn/aas/experiments/internal/table"
)

// Format is the version of the stored files that this release writes.
const Format = 3

// ConfigFile is the name of the resolved config in a run directory.
const ConfigFile = "config.yaml"

const (
	markerFile     = "run.json"
	resultFile     = "result.json"
	metricsFile    = "metrics.csv"
	pointsFile     = "points.safetensors"
	fieldsFile     = "fields.safetensors"
	startFile      = "from.safetensors"
	weightsFile    = "weights.safetensors"
	checkpointFile = "checkpoint.safetensors"
	previousFile   = "checkpoint.previous.safetensors"
)

// marker is run.json, the first file written.
type marker struct {
	Format int    `json:"format"`
	Name   string `json:"name"`
}

// Dir is a run directory, locked for writing.
type Dir struct {
	Path string
	Name string // of the config that created the directory

	lock          io.Closer
	result        *Result
	badCheckpoint bool // the newest checkpoint must not displace the one before
}

// Open creates or reopens the directory of a run of c. It refuses with an
// *input.Error a directory that is in use or that Check refuses.
func Open(path string, c *config.Config) (*Dir, error) {
	in, err := inputsFor(path, c)
	if err != nil {
		return nil, err
	}
	lock, err := claim(path, markerFile, "run")
	if err != nil {
		return nil, err
	}
	d := &Dir{Path: path, lock: lock}
	if err := d.open(in); err != nil {
		return nil, errors.Join(err, d.Close())
	}
	return d, nil
}

func (d *Dir) open(in inputs) error {
	stored, err := in.compare(d.Path)
	if err == nil && stored == Absent {
		err = in.store(d.Path)
	}
	if err != nil {
		return err
	}
	m, err := readJSON[marker](d.file(markerFile))
	if err != nil {
		return err
	}
	d.Name = m.Name
	result, err := readResult(d.Path)
	if err == nil {
		d.result = &result
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if stored == Extended {
		return d.extend(in)
	}
	return nil
}

// extend stores a config that asks for more. The run stops counting as finished first, in case of a kill in between.
func (d *Dir) extend(in inputs) error {
	if result, ok := d.Result(); ok && result.Status.Finished() {
		result.Status = Interrupted
		if err := d.SaveResult(result); err != nil {
			return err
		}
	}
	return WriteFile(d.file(ConfigFile), in.config.YAML())
}

// Close frees the lock.
func (d *Dir) Close() error { return d.lock.Close() }

func (d *Dir) file(name string) string { return filepath.Join(d.Path, name) }

// Result returns the result saved last, if there is one.
func (d *Dir) Result() (Result, bool) {
	if d.result == nil {
		return Result{}, false
	}
	return *d.result, true
}

// SaveResult writes result.json, with the directory's Format and Name. Call it
// after the other files are saved: it is what marks a run as finished.
func (d *Dir) SaveResult(r Result) error {
	r.Format, r.Name = Format, d.Name
	if err := writeJSON(d.file(resultFile), r.withNumbers(forJSON)); err != nil {
		return err
	}
	d.result = &r
	return nil
}

// SaveMetrics writes metrics.csv.
func (d *Dir) SaveMetrics(t table.Table) error {
	return replace(d.file(metricsFile), "", t.WriteCSV)
}

// SaveWeights writes weights.safetensors.
func (d *Dir) SaveWeights(weights []Tensor) error {
	a := newArchive()
	var names []string
	for _, t := range weights {
		a.add(t)
		names = append(names, t.Name)
	}
	return saveArchive(d.file(weightsFile), "", a, names)
}

// SavePoints writes the snapshots of the training points.
func (d *Dir) SavePoints(t table.Table) error {
	a := newArchive()
	for i, column := range t.Columns {
		a.addCompact(vector(numbered(i, t.Names[i]), column))
	}
	return saveArchive(d.file(pointsFile), "", a, t.Names)
}

// fieldLabel is a Field without its numbers.
type fieldLabel struct {
	Name  string   `json:"name"`
	Kind  string   `json:"kind"`
	Slice string   `json:"slice"`
	Axes  []string `json:"axes"`
}

// SaveFields writes the fields, their values rounded to float32.
func (d *Dir) SaveFields(fields []Field) error {
	a := newArchive()
	var labels []fieldLabel
	for i, f := range fields {
		labels = append(labels, fieldLabel{f.Name, f.Kind, f.Slice, f.Axes})
		a.add(vector(numbered(i, "x"), f.X))
		a.add(vector(numbered(i, "y"), f.Y))
		a.addRounded(Tensor{Name: numbered(i, "values"), Shape: []int{max(len(f.Y), 1), len(f.X)}, Values: f.Values})
	}
	return saveArchive(d.file(fieldsFile), "", a, labels)
}
