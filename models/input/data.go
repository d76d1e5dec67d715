package input

import "errors"

// Data names a file of numbers. In a config it may be written as the path alone.
type Data struct {
	Text    `yaml:"file" doc:"A text table or a NumPy .npz file."`
	Columns Map[string] `yaml:"columns,omitempty" doc:"The heading in the file of each coordinate or unknown that is not found by its own name. For a table, all its arguments in order, and last its value."`
}

// Validate refuses columns without a file.
func (d Data) Validate() error {
	if d.Value == "" && len(d.Columns) > 0 {
		return errors.New("columns need a file")
	}
	return nil
}
