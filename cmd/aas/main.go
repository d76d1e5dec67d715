// Aas solves partial differential equations with physics-informed neural
// networks and adversarial adaptive sampling. See aas --help.
package main

import "github.com/aas-pinn/aas/experiments/cli"

func main() { cli.Main() }
