package config

import (
	"path"

	"github.com/aas-pinn/aas/configs"
	"github.com/aas-pinn/aas/models/input"
)

// File is a YAML file that may be a config, or a study that names configs.
type File struct {
	Name string // without folder and extension
	Text []byte

	source source
}

// Open reads the file at nameOrPath, or else the built-in config or study of that name.
func Open(nameOrPath string) (File, error) {
	from, text, err := source{}.find(input.Text{Value: nameOrPath})
	if err != nil {
		from = source{path.Join(configs.Studies, nameOrPath+configs.Extension), true}
		var absent error
		text, absent = from.read(maxFileBytes)
		if absent != nil {
			return File{}, err
		}
	}
	return File{from.name(), text, from}, nil
}

// String names the file in messages.
func (f File) String() string { return f.source.String() }

// IsStudy tells whether the file has tables, which no config has at its top level.
func (f File) IsStudy() bool {
	root, err := parseFile(f.String(), f.Text)
	return err == nil && root.get("tables") != nil && root.get(problemKey) == nil && root.get(baseKey) == nil
}

// Config reads the file as a config, with overrides.
func (f File) Config(sets ...string) (*Config, error) { return load(f.source, f.Text, sets) }

// Load reads a config that the file names, with the changes that it makes, by dotted path, and then with overrides.
func (f File) Load(name input.Text, changes input.Map[Value], sets ...string) (*Config, error) {
	from, text, err := f.source.find(name)
	if err != nil {
		return nil, err
	}
	c := &Config{Name: from.name()}
	if err := c.stack(from, text); err != nil {
		return nil, err
	}
	c.sources = append(c.sources, f.source)
	var all []string
	for _, change := range changes {
		all = append(all, change.Key.Value+"="+string(change.Value))
		c.Sweep.Grid = append(c.Sweep.Grid, input.Entry[[]Value]{Key: change.Key, Value: []Value{change.Value}}) // which locates its faults
	}
	return c.resolve(append(all, sets...))
}
