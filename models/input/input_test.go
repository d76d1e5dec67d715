package input

import (
	"slices"
	"strings"
	"testing"
)

func TestSuggestsOnlyANearName(t *testing.T) {
	known := []string{"boundary", "initial"}
	if near, far := Suggest("boundarx", known), Suggest("xyz", known); !strings.Contains(near, `did you mean "boundary"`) || strings.Contains(far, "did you mean") {
		t.Errorf("got %q and %q", near, far)
	}
}

func TestASpreadsheetDoesNotRunACell(t *testing.T) {
	for text, want := range map[string]string{"=A1": "'=A1", "-lap(u)": "'-lap(u)", "@x": "'@x", "u": "u", "": ""} {
		if got := Cell(text); got != want {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestAMapKeepsItsOrder(t *testing.T) {
	var m Map[int]
	for i, key := range []string{"b", "a", "b"} {
		m.Set(key, i)
	}
	if value, _ := m.Get("b"); value != 2 || !slices.Equal(m.Keys(), []string{"b", "a"}) {
		t.Errorf("got %v", m)
	}
}
