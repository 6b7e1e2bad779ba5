package onnx

import (
	"bytes"
	"testing"
)

func TestWithWeightsTakesNothingElse(t *testing.T) {
	const graphNode = 1
	model := func(node string, weights ...string) []byte {
		graph := appendField(nil, graphNode, []byte(node))
		for _, tensor := range weights {
			graph = appendField(graph, graphInitializer, []byte(tensor))
		}
		return appendField([]byte{0x08, 9}, modelGraph, graph) // after the format's version, a number
	}
	source := model("int8", "a", "b")
	merged, err := WithWeights(model("float"), source)
	nodes, _ := Fields(merged, modelGraph, graphNode)
	weights, _ := Fields(merged, modelGraph, graphInitializer)
	if got := bytes.Join(append(nodes, weights...), []byte(" ")); err != nil || string(got) != "float a b" {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := WithWeights(model("float"), source[:len(source)-1]); err == nil {
		t.Error("a file that is cut short was accepted")
	}
}
