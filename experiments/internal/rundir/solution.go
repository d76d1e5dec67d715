package rundir

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/aas-pinn/aas/experiments/config"
	"github.com/aas-pinn/aas/models/network"
	"github.com/aas-pinn/aas/models/pde"
)

func readWeights(path string) (weights pde.Tensors, err error) {
	err = loadArchive(path, func(a *archive, names []string) {
		for _, name := range names {
			weights = append(weights, a.get(name))
		}
	})
	return weights, err
}

// weightsAt returns the file of weights in a run directory, or the path itself if that is a file.
func weightsAt(path string) string {
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		return path
	}
	return filepath.Join(path, weightsFile)
}

// Solution reads a run's weights, and of its config the problem and the network, at the size to which that has grown.
func Solution(path string) (*config.Config, pde.Pieces, error) {
	file := weightsAt(path)
	weights, err := readWeights(file)
	if err != nil {
		return nil, nil, err
	}
	c, err := config.LoadSolution(filepath.Join(filepath.Dir(file), ConfigFile))
	if err != nil {
		return nil, nil, err
	}
	pieces := weights.Pieces()
	c.Network = pieces[0].Network(c.Network)
	return c, pieces, nil
}

// Start reads the solution that a config starts from, or nil, and gives the
// config that solution's network. Only its width may be raised.
func Start(c *config.Config) (*config.Config, pde.Pieces, error) {
	if c.From.Value == "" {
		return c, nil, nil
	}
	earlier, weights, err := Solution(c.Path(c.From))
	if err != nil {
		return nil, nil, c.From.Errorf("cannot start from %s: %v", c.From.Value, err)
	}
	net := earlier.Network
	shape := func(o network.Options) string {
		return fmt.Sprintf("method: %s, depth: %d, activation: %s, fourier: %d", o.Method.Name(), o.Depth, o.Activation, o.Fourier)
	}
	c, err = c.WithDefault("network", fmt.Sprintf("{width: %d, %s}", net.Width, shape(net)))
	if err != nil {
		return nil, nil, err
	}
	if shape(c.Network) != shape(net) {
		return nil, nil, c.From.Errorf("cannot start from %s: its network is {%s}, and does not fit into {%s}", c.From.Value, shape(net), shape(c.Network))
	}
	return c, weights, nil
}
