package config

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aas-pinn/aas/configs"
	"github.com/aas-pinn/aas/models/input"
)

const (
	maxFileBytes = 1 << 20
	maxDataBytes = 256 << 20
	maxBases     = 8
)

// source is a file on disk or in package configs. The zero source stands in
// the working directory.
type source struct {
	path     string
	embedded bool
}

// String names the file in messages.
func (s source) String() string {
	if s.embedded {
		return "built-in " + s.path
	}
	return s.path
}

func (s source) name() string {
	return strings.TrimSuffix(filepath.Base(s.path), filepath.Ext(s.path))
}

// beside returns the file that a path written in s refers to.
func (s source) beside(relative string) source {
	switch {
	case filepath.IsAbs(relative):
		return source{path: relative}
	case s.embedded:
		return source{path.Join(path.Dir(s.path), relative), true}
	}
	return source{path: filepath.Join(filepath.Dir(s.path), relative)}
}

func (s source) open() (fs.File, error) {
	if s.embedded {
		return configs.Files.Open(s.path)
	}
	return os.Open(s.path)
}

var errFolder = errors.New("it is a folder")

func (s source) read(limit int64) ([]byte, error) {
	file, err := s.open()
	if err != nil {
		return nil, errors.Unwrap(err) // without the path, which the caller gives
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		return nil, errFolder
	}
	tooLarge := fmt.Errorf("it is larger than the limit of %d MiB", limit>>20)
	if info.Size() > limit {
		return nil, tooLarge
	}
	text, err := io.ReadAll(io.LimitReader(file, limit+1)) // a pipe has no size
	if int64(len(text)) > limit {
		return nil, tooLarge
	}
	return text, err
}

// find reads the config that s calls name: a file, or else an embedded one.
func (s source) find(name input.Text) (source, []byte, error) {
	file := s.beside(name.Value)
	text, err := file.read(maxFileBytes)
	if err == nil {
		return file, text, nil
	}
	hint := ""
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, errFolder) {
		if text, err := configs.Read(name.Value); err == nil {
			return source{name.Value + configs.Extension, true}, text, nil
		}
		hint = ", and no built-in config has that name" +
			input.Suggest(strings.TrimSuffix(name.Value, configs.Extension), configs.Names())
	}
	return file, nil, name.Errorf("cannot read %q: %v%s", file, err, hint)
}

// stack adds the layers of a file to c: those of its base, then its own.
func (c *Config) stack(from source, text []byte) error {
	root, err := parseFile(from.String(), text)
	if err != nil {
		return err
	}
	c.sources = append(c.sources, from)
	if base := root.get(baseKey); base != nil {
		if base.kind != scalar {
			return base.errorf("base must be the name or the path of one config")
		}
		below, text, err := from.find(input.Text{Value: base.text, At: base.at})
		switch {
		case err != nil:
			return err
		case slices.Contains(c.sources, below):
			return base.errorf("%s is its own base", below)
		case len(c.sources) > maxBases:
			return base.errorf("a chain of bases is longer than the limit of %d", maxBases)
		}
		if err := c.stack(below, text); err != nil {
			return err
		}
	}
	c.written = append(c.written, root.without(baseKey)...)
	return nil
}

// start locates faults that belong to no key.
func (c *Config) start() string {
	if len(c.sources) == 0 {
		return ""
	}
	return c.sources[0].String() + ":1"
}

// Path returns where a run that the config names is on disk: beside the config as
// a data file is, or else from the working folder, where runs are written.
func (c *Config) Path(name input.Text) string {
	file := c.locate(name)
	if _, err := os.Stat(file.path); err != nil || file.embedded {
		return name.Value
	}
	return file.path
}

func (c *Config) locate(name input.Text) source {
	var from source
	for i, s := range c.sources {
		if i == 0 || strings.HasPrefix(name.At, s.String()+":") {
			from = s
		}
	}
	return from.beside(name.Value)
}

// ReadFile reads a file that the config names, such as Problem.Observations.
// A relative path starts at the folder of the config or base that holds it.
func (c *Config) ReadFile(name input.Text) ([]byte, error) {
	file := c.locate(name)
	data, err := file.read(maxDataBytes)
	if err != nil {
		return nil, name.Errorf("cannot read %q: %v", file, err)
	}
	return data, nil
}
