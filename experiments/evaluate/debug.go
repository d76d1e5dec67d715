package evaluate

import (
	"fmt"
	"os"
	"strconv"
)

func knob(name string, value float64) float64 {
	if v, err := strconv.ParseFloat(os.Getenv(name), 64); err == nil {
		return v
	}
	return value
}

func debugf(format string, args ...any) {
	if os.Getenv("DEBUG") != "" {
		fmt.Printf("    "+format+"\n", args...)
	}
}
