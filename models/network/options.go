package network

// Options describe a solution network.
type Options struct {
	Width        int     `yaml:"width" min:"1" max:"1024" doc:"Neurons in each hidden layer."`
	Depth        int     `yaml:"depth" min:"1" max:"32" doc:"Number of hidden layers."`
	Activation   string  `yaml:"activation" enum:"tanh,sin,gelu,silu,sin-silu" doc:"Activation of the hidden layers. gelu is the tanh form; sin-silu is one layer of sines, then SiLU."`
	InitialScale float64 `yaml:"initial_scale" above:"0" doc:"Factor on the Glorot-uniform weights of the first layer."`
	InitialBias  float64 `yaml:"initial_bias" min:"0" doc:"Spread of the first layer's biases, relative to that of its weights."`
	OutputScale  float64 `yaml:"output_scale" min:"0" doc:"Factor on the Glorot-uniform weights of the last layer."`
	Fourier      int     `yaml:"fourier" min:"0" max:"512" doc:"Number of random frequencies whose sines and cosines join the inputs."`
	FourierScale float64 `yaml:"fourier_scale" above:"0" doc:"Standard deviation of those frequencies, in periods across the box."`
}
