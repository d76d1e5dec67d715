package rundir

import (
	"bytes"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/aas-pinn/aas/experiments/config"
	"github.com/aas-pinn/aas/models/input"
)

// inputs is all that determines a run.
type inputs struct {
	config config.Config     // pointing to the copies of the data files
	data   map[string][]byte // by the name of the copy
}

func inputsOf(c *config.Config) (inputs, error) {
	in := inputs{*c, map[string][]byte{}}
	in.config.Sweep = config.Sweep{}
	for name, path := range map[string]*input.Text{
		"observations.csv": &in.config.Problem.Observations,
		"reference.csv":    &in.config.Problem.Reference,
	} {
		if path.Value == "" {
			continue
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

// Check tells, without locking or writing, whether path already is the run
// directory of c. It refuses with an *input.Error a directory that holds
// another config, other data files, a newer format, or no run at all.
func Check(path string, c *config.Config) (stored bool, err error) {
	in, err := inputsOf(c)
	if err != nil {
		return false, err
	}
	if err := checkFolder(path, markerFile, "run"); err != nil {
		return false, err
	}
	return in.compare(path)
}

func (in inputs) compare(path string) (stored bool, err error) {
	if !exists(path, markerFile) {
		return false, nil
	}
	if _, err := readJSON[marker](filepath.Join(path, markerFile)); err != nil {
		return false, err
	}
	if !exists(path, ConfigFile) {
		if exists(path, resultFile) || exists(path, checkpointFile) || exists(path, previousFile) {
			return false, input.Errorf(path, "the run has lost its %s; choose another --out", ConfigFile)
		}
		return false, nil
	}
	// Loading gives keys that are newer than the file their defaults.
	c, err := config.Load(filepath.Join(path, ConfigFile))
	if err != nil {
		return false, err
	}
	old, err := inputsOf(c)
	if err != nil {
		return false, err
	}
	changes, err := changedKeys(old.config, in.config)
	if err != nil {
		return false, err
	}
	for _, name := range slices.Sorted(maps.Keys(in.data)) {
		if data, ok := old.data[name]; ok && !bytes.Equal(data, in.data[name]) {
			changes = append(changes, fmt.Sprintf("problem.%s: the file has other contents", strings.TrimSuffix(name, ".csv")))
		}
	}
	if len(changes) > 0 {
		return false, input.Errorf(path, "the directory holds a run of another config; choose another --out, or delete it. The differences:\n  %s", strings.Join(changes, "\n  "))
	}
	return true, nil
}

// changedKeys describes each setting that differs, leaving aside the published
// figures, which do not affect a run.
func changedKeys(old, now config.Config) ([]string, error) {
	old.Published, now.Published = config.Published{}, config.Published{}
	texts := [2][]byte{old.YAML(), now.YAML()}
	if bytes.Equal(texts[0], texts[1]) {
		return nil, nil
	}
	var values input.Map[[2]string]
	for side, text := range texts {
		var document yaml.Node
		if err := yaml.Unmarshal(text, &document); err != nil {
			return nil, err
		}
		visitLeaves(document.Content[0], nil, func(key, value string) {
			pair, ok := values.Get(key)
			if !ok {
				pair = [2]string{"not set", "not set"}
			}
			pair[side] = value
			values.Set(key, pair)
		})
	}
	var changes []string
	for _, e := range values {
		if e.Value[0] != e.Value[1] {
			changes = append(changes, fmt.Sprintf("%s: %s there, %s here", e.Key.Value, e.Value[0], e.Value[1]))
		}
	}
	if changes == nil {
		changes = []string{"the order of the names in a mapping"}
	}
	return changes, nil
}

func visitLeaves(n *yaml.Node, path []string, visit func(key, value string)) {
	switch n.Kind {
	case yaml.MappingNode:
		for pair := range slices.Chunk(n.Content, 2) {
			visitLeaves(pair[1], append(path, pair[0].Value), visit)
		}
	case yaml.SequenceNode:
		for i, item := range n.Content {
			visitLeaves(item, append(path, strconv.Itoa(i)), visit)
		}
	default:
		visit(strings.Join(path, "."), n.Value)
	}
}
