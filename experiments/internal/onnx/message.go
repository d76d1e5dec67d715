package onnx

import (
	"encoding/binary"

	"google.golang.org/protobuf/encoding/protowire"
)

// message is an encoded protocol buffer. The numbers of the fields are those of onnx.proto.
type message []byte

func (m message) integer(field protowire.Number, value int) message {
	return protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), uint64(value))
}

func (m message) bytes(field protowire.Number, value []byte) message {
	return protowire.AppendBytes(protowire.AppendTag(m, field, protowire.BytesType), value)
}

func (m message) text(field protowire.Number, value string) message {
	return m.bytes(field, []byte(value))
}

// The element types of tensors.
const (
	float32Type = 1
	int64Type   = 7
	float64Type = 11
)

func tensorMessage[T int64 | float64](name string, elementType int, shape []int, values []T) (m message) {
	const dims, dataType, tensorName, rawData = 1, 2, 8, 9
	for _, n := range shape {
		m = m.integer(dims, n)
	}
	data, _ := binary.Append(nil, binary.LittleEndian, values) // both types have a fixed size
	return m.integer(dataType, elementType).text(tensorName, name).bytes(rawData, data)
}

// attribute is a whole number that an operator is told.
type attribute struct {
	name  string
	value int
}

func nodeMessage(operator string, inputs []string, output string, attributes []attribute) (m message) {
	const nodeInput, nodeOutput, opType, nodeAttribute = 1, 2, 4, 5
	const attributeName, attributeInteger, attributeType, integerKind = 1, 3, 20, 2
	for _, name := range inputs {
		m = m.text(nodeInput, name)
	}
	m = m.text(nodeOutput, output).text(opType, operator)
	for _, a := range attributes {
		m = m.bytes(nodeAttribute, message{}.text(attributeName, a.name).integer(attributeInteger, a.value).integer(attributeType, integerKind))
	}
	return m
}

// valueMessage declares a float64 input or output with a row for each point, and perhaps some columns.
func valueMessage(name string, columns ...int) message {
	const valueName, valueType, tensorType, elementType, tensorShape, dimension, fixedSize, namedSize = 1, 2, 1, 1, 2, 1, 1, 2
	shape := message{}.bytes(dimension, message{}.text(namedSize, "n"))
	for _, n := range columns {
		shape = shape.bytes(dimension, message{}.integer(fixedSize, n))
	}
	tensor := message{}.integer(elementType, float64Type).bytes(tensorShape, shape)
	return message{}.text(valueName, name).bytes(valueType, message{}.bytes(tensorType, tensor))
}

// The fields of a graph.
const graphNode, graphName, graphInitializer, graphInput, graphOutput = 1, 2, 5, 11, 12

func modelMessage(graph message, coordinates string) message {
	const irVersion, producerName, modelGraph, opsetImport, metadata = 1, 2, 7, 8, 14
	const opsetVersion, metadataKey, metadataValue = 2, 1, 2
	const ir, opset = 7, 13 // of ONNX 1.8, which every runtime in use reads
	return message{}.integer(irVersion, ir).text(producerName, "aas").bytes(modelGraph, graph).
		bytes(opsetImport, message{}.integer(opsetVersion, opset)).
		bytes(metadata, message{}.text(metadataKey, "coordinates").text(metadataValue, coordinates))
}
