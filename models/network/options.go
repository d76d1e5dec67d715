package network

import (
	"github.com/aas-pinn/aas/graph"
	"github.com/aas-pinn/aas/internal/registry"
)

// Options describe a solution network.
type Options struct {
	Method       Method  `yaml:"method,inline" doc:"How the hidden layers are joined."` // nil is a plain perceptron
	Width        int     `yaml:"width" min:"1" max:"1024" doc:"Neurons in each hidden layer."`
	Depth        int     `yaml:"depth" min:"1" max:"32" doc:"Number of hidden layers."`
	Activation   string  `yaml:"activation" enum:"tanh,sin,gelu,silu,sin-silu,squares-silu" doc:"Activation of the hidden layers. gelu is the tanh form; sin-silu is sines in the first layer, then SiLU. With squares-silu the square of each input joins it, so that one neuron can measure a distance in many dimensions."`
	InitialScale float64 `yaml:"initial_scale" above:"0" doc:"Factor on the Glorot-uniform weights of the first layer."`
	InitialBias  float64 `yaml:"initial_bias" min:"0" doc:"Spread of the first layer's biases, relative to that of its weights."`
	OutputScale  float64 `yaml:"output_scale" min:"0" doc:"Factor on the Glorot-uniform weights of the last layer."`
	Fourier      int     `yaml:"fourier" min:"0" max:"512" doc:"Number of random frequencies whose sines and cosines join the inputs."`
	FourierScale float64 `yaml:"fourier_scale" above:"0" doc:"Standard deviation of those frequencies, in periods across the box."`
}

// Method is an architecture with its own settings. Each is a pointer to a struct.
type Method interface {
	registry.Method
	// Hidden returns the values from which a last, linear layer makes the outputs. The inputs lie in about [-1, 1].
	// It is called several times, and must ask for the same layers in the same order each time.
	Hidden(layers *Layers, inputs *graph.Node) *graph.Node
}

var methods = registry.Of[Method]{}

// Register makes an architecture available to configs. Call it from an init function.
func Register(defaults func() Method) { methods.Add(defaults) }

// Default returns the default settings of a method, which must exist.
func Default(name string) Method { return methods.Default(name) }

// Methods returns every architecture with its default settings, by name.
func Methods() []Method { return methods.All() }
