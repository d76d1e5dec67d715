package registry

import "testing"

type named struct{ name string }

func (n *named) Name() string { return n.name }
func (*named) Doc() string    { return "" }

func TestMethodsAreSortedAndTheirDefaultsFresh(t *testing.T) {
	methods := Of[*named]{}
	for _, name := range []string{"b", "a"} {
		methods.Add(func() *named { return &named{name} })
	}
	methods.Default("a").name = "changed"
	if all := methods.All(); len(all) != 2 || all[0].name != "a" || all[1].name != "b" {
		t.Errorf("got %v", all)
	}
}
