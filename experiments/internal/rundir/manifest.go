package rundir

import (
	"io"
	"path/filepath"

	"github.com/aas-pinn/aas/models/input"
)

// ManifestFile is the name of the file that makes a folder a study directory.
const ManifestFile = "manifest.json"

// Manifest lists the runs of a sweep or of a study.
type Manifest struct {
	Format  int                 `json:"format"`
	Name    string              `json:"name"`
	Preface string              `json:"preface,omitempty"` // says that the study is a quick one
	Notes   map[string][]string `json:"notes,omitempty"`   // by the title of a table
	Report  Layout              `json:"report,omitzero"`
	Jobs    []Job               `json:"jobs"`
}

// Job is one run of a study and its place in the tables.
type Job struct {
	Dir       string `json:"dir"`                 // relative to the study directory, with forward slashes
	Table     string `json:"table"`               // a title
	Row       string `json:"row"`                 // the method or the grid point
	Column    string `json:"column"`              // the problem
	Published string `json:"published,omitempty"` // a key of the config's published.errors
	Seed      int    `json:"seed"`
}

// ReadManifest reads the manifest of the study directory dir. If there is none,
// the error is an *input.Error that also matches fs.ErrNotExist.
func ReadManifest(dir string) (*Manifest, error) {
	path := filepath.Join(dir, ManifestFile)
	m, err := readJSON[Manifest](path)
	if err != nil {
		return nil, err
	}
	if err := m.Report.Validate(); err != nil {
		return nil, input.Errorf(path, "%v", err)
	}
	for _, job := range m.Jobs {
		if !filepath.IsLocal(job.Dir) {
			return nil, input.Errorf(path, "the job folder %q lies outside the study directory", job.Dir)
		}
	}
	return &m, nil
}

// LockStudy creates the study directory if need be and locks it until Close. It
// refuses with an *input.Error one that is in use or that holds something else.
func LockStudy(dir string) (io.Closer, error) { return claim(dir, ManifestFile, "study") }

// Save writes the manifest, in today's Format, to a directory locked by LockStudy.
func (m Manifest) Save(dir string) error {
	m.Format = Format
	return writeJSON(filepath.Join(dir, ManifestFile), m)
}
