package input

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Suggest returns the tail of a message about an unknown name: the nearest
// known one if it is close, or else the choices if they are few.
func Suggest(name string, known []string) string {
	nearest, least := "", min(len(name)/3+2, 4)
	for _, k := range known {
		if d := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(k)); d < least && d < len(name) {
			nearest, least = k, d
		}
	}
	switch {
	case nearest != "":
		return fmt.Sprintf("; did you mean %q?", nearest)
	case len(known) > 0 && len(known) <= 16:
		return "; the choices are " + strings.Join(known, ", ")
	}
	return ""
}
