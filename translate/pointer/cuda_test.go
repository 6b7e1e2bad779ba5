package pointer

import (
	"io/fs"
	"math"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"

	"askproxy/translate/onnx"
)

// cudaKernels gives, for operators of opset 17, types of first input that the CUDA provider takes according to ONNX
// Runtime's docs/OperatorKernels.md. Shape is left out, because the runtime moves whatever follows it to the CPU.
var cudaKernels = map[string]string{
	"Add": "float32 int32 int64", "Sub": "float32 int32 int64", "Mul": "float32 int32 int64", "Div": "float32 int32 int64",
	"Equal": "float32 int32 int64", "GreaterOrEqual": "float32 int32 int64", "Clip": "float32 int64",
	"CumSum": "float32 int32 int64", "Range": "float32 int32 int64",
	"ReduceMax": "float32 int32 int64", "ReduceSum": "float32 int32 int64",
	"MatMul": "float32", "Erf": "float32", "Softmax": "float32", "LayerNormalization": "float32",
	"Cast": anyType, "Concat": anyType, "Expand": anyType, "Gather": anyType, "GatherElements": anyType,
	"Reshape": anyType, "Split": anyType, "Squeeze": anyType, "Transpose": anyType, "Unsqueeze": anyType,
}

const anyType = "float32 uint8 int32 int64 bool"

var onnxTypes = map[string]string{"\x01": "float32", "\x02": "uint8", "\x06": "int32", "\x07": "int64", "\x09": "bool"}

func TestFloatGraphsHaveOnlyOperatorsOfCUDA(t *testing.T) {
	// Numbers of fields in onnx.proto.
	const (
		graph, opsets, version          = 7, 8, 2
		nodes, inputs, inner            = 1, 11, 13
		nodeInputs, nodeOutputs, opType = 1, 2, 4
		name, valueType, tensor, elem   = 1, 2, 1, 1
	)
	fields := func(message string, path ...protowire.Number) (texts []string) {
		values, err := onnx.Fields([]byte(message), path...)
		if err != nil {
			t.Fatal(err)
		}
		for _, value := range values {
			texts = append(texts, string(value))
		}
		return texts
	}
	for _, p := range parts {
		data, err := fs.ReadFile(builtInFiles(), p.name+".float.onnx")
		model := string(data)
		if got := fields(model, opsets, version); err != nil || !slices.Equal(got, []string{"\x11"}) {
			t.Fatalf("%s: opsets %q, %v; check the list of kernels for any but 17", p.name, got, err)
		}
		types := map[string]string{}
		for _, value := range slices.Concat(fields(model, graph, inputs), fields(model, graph, inner)) {
			types[fields(value, name)[0]] = onnxTypes[fields(value, valueType, tensor, elem)[0]]
		}
		// What does not depend on an input is worked out as the graph is loaded.
		varying := slices.Clone(p.inputs)
		for _, node := range fields(model, graph, nodes) {
			in, op := fields(node, nodeInputs), fields(node, opType)[0]
			if !slices.ContainsFunc(in, func(input string) bool { return slices.Contains(varying, input) }) {
				continue
			}
			varying = append(varying, fields(node, nodeOutputs)...)
			kind, known := types[in[0]]
			if !known && strings.HasPrefix(in[0], "network.") {
				kind = "float32"
			}
			if !slices.Contains(strings.Fields(cudaKernels[op]), kind) {
				t.Errorf("%s: %s of %s (%s) would run on the CPU", p.name, op, in[0], kind)
			}
		}
		if !slices.Contains(varying, p.outputs[0]) {
			t.Errorf("%s: no path leads to %s", p.name, p.outputs[0])
		}
	}
}

// With the same weights and the same arithmetic as PyTorch, the scores must agree far more closely than int8's do.
func TestFloatGraphsMatchPyTorch(t *testing.T) {
	m, err := LoadOn(onnx.CPUFloat, "")
	if err != nil {
		t.Fatal(err)
	}
	examples := parityExamples(t, m)
	stored := storedScores(t, examples)
	for i, e := range examples {
		near := func(a, b float64) bool { return math.Abs(a-b) < 0.005 }
		if got := force(t, m, e); !slices.EqualFunc(got, stored[i], near) {
			t.Errorf("%q: Go scores %.3f and PyTorch %.3f", parityCases[i].question, got, stored[i])
		}
	}
}
