package config

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/aas-pinn/aas/models/input"
)

// Settings holds single values by their dotted paths, each number in one spelling.
type Settings = input.Map[string]

// Settings returns what YAML does.
func (c *Config) Settings() Settings { return flatten(c.stored(), "") }

// ReadSettings returns what a file says, whatever methods it names.
func ReadSettings(path string) (Settings, error) {
	from, text, err := source{}.find(input.Text{Value: path})
	if err != nil {
		return nil, err
	}
	root, err := parseFile(from.String(), text)
	if err != nil {
		return nil, err
	}
	return flatten(root, ""), nil
}

func flatten(n *node, prefix string) (settings Settings) {
	if n.kind == scalar {
		return Settings{{Key: input.Text{Value: strings.TrimSuffix(prefix, ".")}, Value: Respell(n.text)}}
	}
	if n.kind == list && len(n.items) == 0 {
		return flatten(&node{text: "[]"}, prefix)
	}
	for i, item := range n.items {
		settings = append(settings, flatten(item, prefix+strconv.Itoa(i)+".")...)
	}
	for _, e := range n.entries {
		settings = append(settings, flatten(e.Value, prefix+e.Key.Value+".")...)
	}
	return settings
}

// Within tells whether a dotted path is one of some sections, or lies in one.
func Within(path string, sections ...string) bool {
	return slices.ContainsFunc(sections, func(section string) bool { return strings.HasPrefix(path+".", section+".") })
}

var wordOrNumber = regexp.MustCompile(`[\pL_][\pL\d_.]*|(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?`)

// Respell writes each number in a text in one way, so that 1e-4 and 0.0001 compare as equal.
func Respell(text string) string {
	return wordOrNumber.ReplaceAllStringFunc(text, func(word string) string {
		const exactDigits = 15 // a longer whole number, such as a seed, may not fit a float
		x, err := strconv.ParseFloat(word, 64)
		if err != nil || !strings.ContainsAny(word[:1], "0123456789.") || len(word) > exactDigits && !strings.ContainsAny(word, ".eE") {
			return word
		}
		return strconv.FormatFloat(x, 'g', -1, 64)
	})
}
