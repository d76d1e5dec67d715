package report

import (
	_ "embed"
	"encoding/base64"
	"html/template"
	"io"
	"os"
	"path/filepath"
)

//go:embed page.html
var pageSource string

// writePage writes one HTML page that holds the pictures of the folder figures.
func writePage(w io.Writer, sections []section, figures string) error {
	embed := func(p picture) (template.URL, error) {
		file, media := p.File, "image/gif"
		if p.Stem != "" {
			file, media = p.Stem+".svg", "image/svg+xml"
		}
		content, err := os.ReadFile(filepath.Join(figures, file))
		return template.URL("data:" + media + ";base64," + base64.StdEncoding.EncodeToString(content)), err
	}
	page, err := template.New("page").Funcs(template.FuncMap{"embed": embed}).Parse(pageSource)
	if err != nil {
		return err
	}
	return page.Execute(w, sections)
}
