package onnx

import (
	"fmt"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
)

// Numbers of fields in onnx.proto.
const (
	modelGraph       = 7
	graphInitializer = 5
)

// WithWeights gives a model that has no weights those of another, so that two graphs can share one file of them.
func WithWeights(model, from []byte) ([]byte, error) {
	weights, err := Fields(from, modelGraph, graphInitializer)
	if err != nil {
		return nil, err
	}
	var graph []byte
	for _, tensor := range weights {
		graph = appendField(graph, graphInitializer, tensor)
	}
	// A message that comes twice in a protobuf is read as one.
	return appendField(slices.Clip(model), modelGraph, graph), nil
}

func appendField(message []byte, number protowire.Number, value []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(message, number, protowire.BytesType), value)
}

// Fields returns every value at a path of field numbers in a protobuf message. A number is left encoded.
func Fields(message []byte, path ...protowire.Number) ([][]byte, error) {
	if len(path) == 0 {
		return [][]byte{message}, nil
	}
	var values [][]byte
	for len(message) > 0 {
		number, kind, length := protowire.ConsumeField(message)
		if length < 0 {
			return nil, fmt.Errorf("not an ONNX file: %w", protowire.ParseError(length))
		}
		if number == path[0] {
			_, _, tag := protowire.ConsumeTag(message)
			value := message[tag:length]
			if kind == protowire.BytesType {
				value, _ = protowire.ConsumeBytes(value)
			}
			inner, err := Fields(value, path[1:]...)
			if err != nil {
				return nil, err
			}
			values = append(values, inner...)
		}
		message = message[length:]
	}
	return values, nil
}
