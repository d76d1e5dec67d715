package configs

import (
	"slices"
	"strings"
	"testing"
)

func TestListDescribesRunConfigsOnly(t *testing.T) {
	if !slices.Contains(Names(), "peak") {
		t.Fatalf("peak is not among %v", Names())
	}
	for _, entry := range List() {
		text, err := Read(entry.Name)
		if err != nil || entry.Description == "" || !strings.Contains(string(text), entry.Description) {
			t.Errorf("%s: description %q, error %v", entry.Name, entry.Description, err)
		}
		if strings.HasPrefix(entry.Name, Studies+"/") {
			t.Errorf("the study %s is listed", entry.Name)
		}
	}
}

func TestReadSuggestsAName(t *testing.T) {
	if _, err := Read("peek"); err == nil || !strings.Contains(err.Error(), `did you mean "peak"`) {
		t.Errorf("got %v", err)
	}
}
