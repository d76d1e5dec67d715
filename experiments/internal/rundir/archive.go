package rundir

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"unsafe"

	"github.com/nlpodyssey/safetensors"

	"github.com/aas-pinn/aas/models/pde"
)

// Tensor is a named array.
type Tensor = pde.Tensor

func vector(name string, values []float64) Tensor { return Tensor{Name: name, Values: values} }

func numbered(i int, name string) string { return strconv.Itoa(i) + "." + name }

// archive is the contents of a safetensors file. The file's metadata hold the
// format version, a checksum, and an index in JSON that says what the tensors are.
type archive struct {
	tensors map[string]safetensors.TensorView
	err     error // the faults of add and get
}

func newArchive() *archive { return &archive{tensors: map[string]safetensors.TensorView{}} }

// add makes no copy. Every processor that the project builds for is little-endian, as the format is.
func (a *archive) add(t Tensor) {
	a.put(t, safetensors.F64, unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(t.Values))), 8*len(t.Values)))
}

// addCompact stores in float32 if that loses nothing.
func (a *archive) addCompact(t Tensor) {
	if slices.ContainsFunc(t.Values, func(v float64) bool { return float64(float32(v)) != v }) {
		a.add(t)
	} else {
		a.addRounded(t)
	}
}

func (a *archive) addRounded(t Tensor) {
	data := make([]byte, 4*len(t.Values))
	for i, v := range t.Values {
		binary.LittleEndian.PutUint32(data[4*i:], math.Float32bits(float32(v)))
	}
	a.put(t, safetensors.F32, data)
}

func (a *archive) put(t Tensor, dtype safetensors.DType, data []byte) {
	if len(t.Shape) == 0 {
		t.Shape = []int{len(t.Values)}
	}
	shape := make([]uint64, len(t.Shape))
	for i, n := range t.Shape {
		shape[i] = uint64(n)
	}
	view, err := safetensors.NewTensorView(dtype, shape, data)
	if _, taken := a.tensors[t.Name]; taken {
		err = errors.New("the name is taken")
	}
	if err != nil {
		a.err = errors.Join(a.err, fmt.Errorf("tensor %s: %w", t.Name, err))
	}
	a.tensors[t.Name] = view
}

func (a *archive) get(name string) Tensor {
	t := Tensor{Name: name}
	view, ok := a.tensors[name]
	data := view.Data()
	switch {
	case ok && view.DType() == safetensors.F64:
		t.Values = slices.Grow(t.Values, len(data)/8)
		for word := range slices.Chunk(data, 8) {
			t.Values = append(t.Values, math.Float64frombits(binary.LittleEndian.Uint64(word)))
		}
	case ok && view.DType() == safetensors.F32:
		t.Values = slices.Grow(t.Values, len(data)/4)
		for word := range slices.Chunk(data, 4) {
			t.Values = append(t.Values, float64(math.Float32frombits(binary.LittleEndian.Uint32(word))))
		}
	default:
		a.err = errors.Join(a.err, fmt.Errorf("it has no array of numbers named %s", name))
	}
	for _, n := range view.Shape() {
		t.Shape = append(t.Shape, int(n))
	}
	return t
}

// checksum is the same in every format, so that a newer file is told from a damaged one.
func (a *archive) checksum(format, index string) string {
	castagnoli := crc32.MakeTable(crc32.Castagnoli)
	sum := crc32.Checksum([]byte(format+"\n"+index+"\n"), castagnoli)
	for _, name := range slices.Sorted(maps.Keys(a.tensors)) {
		view := a.tensors[name]
		sum = crc32.Update(sum, castagnoli, fmt.Appendln(nil, name, view.DType(), view.Shape()))
		sum = crc32.Update(sum, castagnoli, view.Data())
	}
	return fmt.Sprintf("%08x", sum)
}

func (a *archive) encode(w io.Writer, format int, index string) error {
	if a.err != nil {
		return a.err
	}
	version := strconv.Itoa(format)
	metadata := map[string]string{"aas_format": version, "index": index, "crc32c": a.checksum(version, index)}
	buffer := bufio.NewWriterSize(w, 1<<16)
	if err := safetensors.SerializeToWriter(a.tensors, metadata, buffer); err != nil {
		return err
	}
	return buffer.Flush()
}

func saveArchive[T any](path, backup string, a *archive, index []T) error {
	text, err := json.Marshal(append([]T{}, index...))
	if err != nil {
		return err
	}
	return replace(path, backup, func(w io.Writer) error { return a.encode(w, Format, string(text)) })
}

// loadArchive verifies the file at path and gives its tensors and index to read.
func loadArchive[T any](path string, read func(a *archive, index []T)) error {
	data, err := readFile(path)
	if err != nil {
		return err
	}
	return decodeArchive(path, data, read)
}

func decodeArchive[T any](path string, data []byte, read func(a *archive, index []T)) error {
	_, header, err := safetensors.ReadMetadata(data)
	if err != nil {
		return damaged(path, err)
	}
	file, err := safetensors.Deserialize(data)
	if err != nil {
		return damaged(path, err)
	}
	a := newArchive()
	for _, t := range file.Tensors() {
		a.tensors[t.Name] = t.TensorView
	}
	metadata := header.Metadata()
	if a.checksum(metadata["aas_format"], metadata["index"]) != metadata["crc32c"] {
		return damaged(path, errors.New("its checksum does not match"))
	}
	format, _ := strconv.Atoi(metadata["aas_format"]) // checkFormat refuses the 0 of a failure
	if err := checkFormat(path, format); err != nil {
		return err
	}
	var index []T
	if err := json.Unmarshal([]byte(metadata["index"]), &index); err != nil {
		return damaged(path, err)
	}
	read(a, index)
	if a.err != nil {
		return damaged(path, a.err)
	}
	return nil
}
