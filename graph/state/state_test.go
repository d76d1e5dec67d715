package state

import (
	"reflect"
	"strings"
	"testing"
)

type everything struct {
	fixed, growing []float64
	count          int
	flag           bool
	name           string
	lines          []string
	items          []float64
}

func (e *everything) Persist(s Store) {
	s.Fixed("fixed", e.fixed)
	s.In("part").Growing("growing", &e.growing)
	s.Int("count", &e.count)
	s.Bool("flag", &e.flag)
	s.Text("name", &e.name)
	s.Lines("lines", &e.lines)
	List(s.In("items"), &e.items, func(s Store, item *float64) { s.Float("value", item) })
}

func TestEveryKindOfFieldComesBack(t *testing.T) {
	saved := &everything{[]float64{1, 2}, []float64{3}, -1 << 40, true, "β", []string{"a", "b c"}, []float64{4, 5, 6}}
	restored := &everything{fixed: make([]float64, 2)}
	if err := Restore(restored, Save(saved)); err != nil || !reflect.DeepEqual(restored, saved) {
		t.Errorf("got %+v, %v", restored, err)
	}
}

func TestOnlyAPeekSharesArrays(t *testing.T) {
	e := &everything{fixed: []float64{1}}
	copied, shared := Save(e), Peek(e)
	e.fixed[0] = 2
	if copied["fixed"][0] != 1 || shared["fixed"][0] != 2 {
		t.Errorf("saved %v, peeked %v", copied["fixed"], shared["fixed"])
	}
}

func TestAStateThatDoesNotFitIsRefused(t *testing.T) {
	saved := Save(&everything{fixed: []float64{1}})
	if err := Restore(&everything{}, saved); err == nil || !strings.Contains(err.Error(), "1 values, not 0") {
		t.Errorf("another length gives %v", err)
	}
	delete(saved, "part.growing")
	if err := Restore(&everything{fixed: []float64{0}}, saved); err == nil || !strings.Contains(err.Error(), "part.growing") {
		t.Errorf("a missing field gives %v", err)
	}
}
