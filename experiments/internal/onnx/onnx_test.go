package onnx

import (
	"slices"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/aas-pinn/aas/graph"
)

// What the models compute is tested on onnxruntime, in package experiments.

// fields returns the strings or messages with that number in a message.
func fields(t *testing.T, message []byte, wanted protowire.Number) (found [][]byte) {
	for len(message) > 0 {
		number, kind, length := protowire.ConsumeField(message)
		if length < 0 {
			t.Fatal(protowire.ParseError(length))
		}
		if number == wanted && kind == protowire.BytesType {
			value, _ := protowire.ConsumeBytes(message[protowire.SizeTag(number):])
			found = append(found, value)
		}
		message = message[length:]
	}
	return found
}

func TestEveryValueIsMadeOnceAndBeforeItIsUsed(t *testing.T) {
	g := graph.New()
	x, w := g.Input("x", 1), g.Weight("w", 2, 3)
	u := x.Affine(w).Tanh().Slice(1, 1).Abs()
	p, err := g.Compile([]*graph.Node{x}, []*graph.Node{u, u.Derivative(x)}, nil)
	if err != nil {
		t.Fatal(err)
	}
	model := New([]string{"x"})
	model.Between(0, 0, 1, p, make([]float64, g.Size))
	model.Between(0, 1, 2, p, make([]float64, g.Size))
	const graphOfModel, node, initializer, nameOfTensor, inputOfNode, outputOfNode = 7, 1, 5, 8, 1, 2
	body, made := fields(t, model.Encode("test", []string{"u", "u_x"}), graphOfModel)[0], []string{Input, ""}
	for _, tensor := range fields(t, body, initializer) {
		made = append(made, string(fields(t, tensor, nameOfTensor)[0]))
	}
	for _, n := range fields(t, body, node) {
		for _, name := range fields(t, n, inputOfNode) {
			if !slices.Contains(made, string(name)) {
				t.Errorf("%s is used before it is made", name)
			}
		}
		for _, name := range fields(t, n, outputOfNode) {
			if slices.Contains(made, string(name)) {
				t.Errorf("%s is made twice", name)
			}
			made = append(made, string(name))
		}
	}
	if !slices.Contains(made, "u") || !slices.Contains(made, "u_x") {
		t.Errorf("the outputs are not among %v", made)
	}
}
