package rundir

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aas-pinn/aas/experiments/config"
	"github.com/aas-pinn/aas/experiments/internal/table"
	"github.com/aas-pinn/aas/graph/optim"
	"github.com/aas-pinn/aas/models/input"
)

// inputs is all that determines a run.
type inputs struct {
	config config.Config     // pointing to the copies of the data files
	data   map[string][]byte // by the name of the copy
}

// AsStored returns the config that a run of c in a directory follows. Format 1 had no automatic
// runs, so there a config without optimizers goes on with the default list.
func AsStored(path string, c *config.Config) (*config.Config, error) {
	if m, err := readJSON[marker](filepath.Join(path, markerFile)); err == nil && m.Format == 1 && exists(path, ConfigFile) {
		return c.Recipe()
	}
	return c, nil
}

func inputsFor(path string, c *config.Config) (in inputs, err error) {
	c, err = AsStored(path, c)
	if err != nil {
		return in, err
	}
	return inputsOf(c)
}

func inputsOf(c *config.Config) (inputs, error) {
	c, start, err := Start(c)
	if err != nil {
		return inputs{}, err
	}
	in := inputs{*c, map[string][]byte{}}
	if start != nil {
		in.config.From.Value = startFile
		in.data[startFile], err = readFile(weightsAt(c.Path(c.From)))
		if err != nil {
			return in, err
		}
	}
	in.config.Sweep = config.Sweep{}
	problem := &in.config.Problem
	copies := map[string]*input.Text{"observations": &problem.Observations.Text, "reference": &problem.Reference.Text}
	problem.Tables = slices.Clone(problem.Tables)
	for i := range problem.Tables {
		copies[fmt.Sprint("tables.", i)] = &problem.Tables[i].Value.Text
	}
	for key, path := range copies {
		if path.Value == "" {
			continue
		}
		name := key + ".csv"
		if table.IsNPZ(path.Value) {
			name = key + ".npz"
		}
		data, err := c.ReadFile(*path)
		if err != nil {
			return in, err
		}
		in.data[name], path.Value = data, name
	}
	return in, nil
}

// store writes the config last, so that a directory with a config is complete.
func (in inputs) store(path string) error {
	if err := writeJSON(filepath.Join(path, markerFile), marker{Format, in.config.Name}); err != nil {
		return err
	}
	for name, data := range in.data {
		if err := WriteFile(filepath.Join(path, name), data); err != nil {
			return err
		}
	}
	return WriteFile(filepath.Join(path, ConfigFile), in.config.YAML())
}

// Stored is what a directory holds of a config's run.
type Stored int

// The values of Stored.
const (
	Absent   Stored = iota
	Same            // a run of that config
	Extended        // one that the config continues: to another tolerance or effort, or with more steps or stages
)

// Check tells, without locking or writing, whether path already is the run
// directory of c. It refuses with an *input.Error a directory that holds
// another config, other data files, a newer format, or no run at all.
func Check(path string, c *config.Config) (Stored, error) {
	in, err := inputsFor(path, c)
	if err != nil {
		return Absent, err
	}
	if err := checkFolder(path, markerFile, "run"); err != nil {
		return Absent, err
	}
	return in.compare(path)
}

func (in inputs) compare(path string) (Stored, error) {
	if !exists(path, markerFile) {
		return Absent, nil
	}
	m, err := readJSON[marker](filepath.Join(path, markerFile))
	if err != nil {
		return Absent, err
	}
	if !exists(path, ConfigFile) {
		if exists(path, resultFile) || exists(path, checkpointFile) || exists(path, previousFile) {
			return Absent, input.Errorf(path, "the run has lost its %s; choose another --out", ConfigFile)
		}
		return Absent, nil
	}
	// Loading gives keys that are newer than the file their defaults.
	c, err := config.Load(filepath.Join(path, ConfigFile))
	if err != nil {
		return Absent, err
	}
	if m.Format < 3 { // it had no corrections, and may go on with them or without
		c.Correction = in.config.Correction
	}
	old, err := inputsOf(c)
	if err != nil {
		return Absent, err
	}
	changes := changedKeys(old.config, cutBack(in.config, old.config))
	for _, name := range slices.Sorted(maps.Keys(in.data)) {
		if data, ok := old.data[name]; ok && !bytes.Equal(data, in.data[name]) {
			changes = append(changes, keyOf(name)+": the file has other contents")
		}
	}
	if len(changes) > 0 {
		return Absent, input.Errorf(path, "the directory holds a run of another config; choose another --out, or delete it. The differences:\n  %s", strings.Join(changes, "\n  "))
	}
	if changedKeys(old.config, in.config) != nil {
		return Extended, nil
	}
	return Same, nil
}

// keyOf returns the setting that names the original of a copied file.
func keyOf(file string) string {
	if file == startFile {
		return "from"
	}
	return "problem." + strings.TrimSuffix(file, filepath.Ext(file))
}

// cutBack returns a config without what it may ask beyond a stored one.
func cutBack(now, old config.Config) config.Config {
	now.Tolerance = old.Tolerance
	now.Effort = old.Effort
	now.Correction = old.Correction
	if now.Automatic() || old.Automatic() {
		return now
	}
	now.Optimizers = slices.Clone(now.Optimizers[:min(len(now.Optimizers), len(old.Optimizers))])
	for i, stage := range now.Optimizers {
		now.Optimizers[i] = optim.WithSteps(stage, min(stage.Common().Steps, old.Optimizers[i].Common().Steps))
	}
	return now
}

// changedKeys describes each setting that differs, leaving aside the published
// figures, which do not affect a run.
func changedKeys(old, now config.Config) (changes []string) {
	old.Published, now.Published = config.Published{}, config.Published{}
	there, here := old.Settings(), now.Settings()
	if slices.Equal(there, here) {
		return nil
	}
	value := func(settings config.Settings, key string) string {
		text, _ := settings.Get(key)
		return cmp.Or(text, "not set")
	}
	for _, key := range slices.Concat(there.Keys(), here.Keys()) {
		change := fmt.Sprintf("%s: %s there, %s here", key, value(there, key), value(here, key))
		if value(there, key) != value(here, key) && !slices.Contains(changes, change) {
			changes = append(changes, change)
		}
	}
	if changes == nil {
		return []string{"the order of the names in a mapping"}
	}
	return changes
}
