package weighting

func init() { Register(func() Options { return &Fixed{} }) }

// Fixed changes no weight.
type Fixed struct{ Stateless }

// Name implements Options.
func (*Fixed) Name() string { return "fixed" }

// Doc implements Options.
func (*Fixed) Doc() string { return "Keeps the weights that scaling and weights give." }

// New implements Options.
func (o *Fixed) New(Env) (Weighting, error) { return o, nil }

// Weigh implements Weighting.
func (*Fixed) Weigh(int, []Place) {}
