package config

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/aas-pinn/aas/models/sampler"
)

var update = flag.Bool("update", false, "rewrite the generated part of docs/config.md")

func TestReference(t *testing.T) {
	const page, marker = "../../docs/config.md", "-update -->\n"
	stored, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	text := strings.ReplaceAll(string(stored), "\r\n", "\n")
	head, _, ok := strings.Cut(text, marker)
	if !ok {
		t.Fatalf("%s has lost the line that starts its generated part", page)
	}
	want := head + marker + "\n" + Reference()
	if *update {
		if err := os.WriteFile(page, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if text != want {
		t.Error("docs/config.md is stale; run go test ./experiments/config -run TestReference -update")
	}
}

func TestSchema(t *testing.T) {
	type schema struct {
		Type             any
		Const            string
		Minimum, Maximum float64
		Properties       map[string]schema
		AnyOf            []schema
	}
	var root schema
	if err := json.Unmarshal(Schema(), &root); err != nil {
		t.Fatal(err)
	}
	width := root.Properties["network"].AnyOf[0].Properties["width"]
	equal(t, []any{width.Type, width.Minimum}, []any{"integer", 1.0})
	parsed(t, minimal+"network: {width: "+fmt.Sprint(width.Maximum)+"}")
	alternatives := root.Properties["sampler"].AnyOf
	equal(t, len(alternatives), len(sampler.Methods()))
	for i, m := range sampler.Methods() {
		equal(t, alternatives[i].Properties["method"].Const, m.Name())
		equal(t, alternatives[i].Properties["points"].Type, "integer")
	}
}
