package config

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"sort"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"gopkg.in/yaml.v3"

	"github.com/aas-pinn/aas/models/input"
)

// Text pasted from a page or a paper brings non-breaking spaces. They are read
// as spaces, so those that are meant must be written as escapes.
var (
	plainSpaces  = strings.NewReplacer("\u00a0", " ", "\u202f", " ", "\r\n", "\n", "\r", "\n")
	escapeSpaces = strings.NewReplacer("\u00a0", `\u00a0`, "\u202f", `\u202f`)
)

// parseFile reads a file that holds one mapping.
func parseFile(name string, text []byte) (*node, error) {
	root, err := parse(text, &expander{locate: func(line int) string { return fmt.Sprintf("%s:%d", name, line) }})
	switch {
	case err != nil:
		return nil, err
	case root == nil:
		return nil, input.Errorf(name+":1", "the file is empty")
	case root.kind != mapping:
		return nil, root.errorf("the file must hold lines of the form key: value, not %v", root)
	}
	return root, nil
}

// parse reads one YAML document, and returns nil if there is none.
func parse(raw []byte, x *expander) (*node, error) {
	if len(raw) > maxFileBytes {
		return nil, input.Errorf(x.locate(1), "the text is larger than the limit of %d MiB", maxFileBytes>>20)
	}
	raw, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), raw)
	if err != nil {
		return nil, input.Errorf(x.locate(1), "%v; save the file as UTF-8", err)
	}
	text := plainSpaces.Replace(string(raw))
	roots, err := documents(text)
	switch {
	case err != nil:
		line, cause := explain(text, err)
		return nil, input.Errorf(x.locate(line), "%s", cause)
	case len(roots) == 0:
		return nil, nil
	case len(roots) > 1:
		return nil, input.Errorf(x.locate(roots[1].Line), "a second YAML document starts here; a file holds only one")
	}
	return x.expand(roots[0], 0)
}

// documents returns the roots of the documents that are not empty.
func documents(text string) ([]*yaml.Node, error) {
	var roots []*yaml.Node
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return roots, nil
		} else if err != nil {
			return nil, err
		}
		if root := document.Content[0]; root.ShortTag() != nullTag {
			roots = append(roots, root)
		}
	}
}

var errorPrefix = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)

// hints are remedies, by a part of the YAML parser's message.
var hints = [][2]string{
	{"mapping values are not allowed", "check the indentation, put a space after each colon, and quote a value that holds one"},
	{"expected key", "check the indentation, and quote a formula that starts with a bracket"},
	{"expected '-'", "check the indentation of the list's items"},
	{"expected ':'", "a key needs a colon and a space after it"},
	{"expected ',' or", "a bracket is not closed, or a formula inside brackets needs quotes"},
	{"expected node content", "a bracket is not closed, or a value is missing"},
	{"end of stream", "a quote is not closed"},
	{"escape", "write a path with / or in single quotes"},
	{"hexdecimal", "write a path with / or in single quotes"},
	{"sequence entries", "start a list on a new line, and quote a formula that starts with a minus and a space"},
	{"control characters", "save the file as UTF-8 text"},
	{"anchor", "quote a value that starts with * or &"},
	{"cannot start any token", "quote a value that starts with %, @ or `"},
}

// explain finds the line of a syntax error and words its cause. The parser
// gives only the start of the enclosing block, or no line at all, so this
// looks for the shortest beginning of the text that fails in the same way.
func explain(text string, failure error) (line int, cause string) {
	causeOf := func(err error) string { return errorPrefix.ReplaceAllString(err.Error(), "") }
	cause = causeOf(failure)
	lines := strings.SplitAfter(text, "\n")
	first := 1
	if match := errorPrefix.FindStringSubmatch(failure.Error()); match != nil && match[1] != "" {
		reported, _ := strconv.Atoi(match[1])
		first = min(reported, len(lines))
	}
	line = first + sort.Search(len(lines)-first, func(i int) bool {
		_, err := documents(strings.Join(lines[:first+i], ""))
		return err != nil && causeOf(err) == cause
	})
	if strings.HasPrefix(strings.TrimLeft(lines[line-1], " -"), "\t") {
		return line, "the line is indented with a tab; YAML needs spaces"
	}
	for _, hint := range hints {
		if strings.Contains(cause, hint[0]) {
			return line, "not valid YAML: " + cause + "; " + hint[1]
		}
	}
	return line, "not valid YAML: " + cause
}
