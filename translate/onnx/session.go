package onnx

import (
	"fmt"

	ort "github.com/yalue/onnxruntime_go"
)

// Tensor is an input or output of a graph. Its memory is Go's.
type Tensor[T float32 | int32 | uint8] struct {
	Shape []int64
	Data  []T
}

// NewTensor gives data a shape.
func NewTensor[T float32 | int32 | uint8](data []T, shape ...int) Tensor[T] {
	t := Tensor[T]{Shape: make([]int64, len(shape)), Data: data}
	for i, size := range shape {
		t.Shape[i] = int64(size)
	}
	return t
}

// Input is a Tensor of any type.
type Input interface{ value() (ort.Value, error) }

func (t Tensor[T]) value() (ort.Value, error) { return ort.NewTensor(t.Shape, t.Data) }

// Session runs one graph, on the calling thread alone. It is safe for concurrent use.
type Session struct {
	native  *ort.DynamicAdvancedSession
	outputs int
}

// NewSession loads a graph whose named outputs are all float32.
func NewSession(device Device, graph []byte, inputs, outputs []string) (*Session, error) {
	if err := Load(); err != nil {
		return nil, err
	}
	options, err := device.options()
	if err != nil {
		return nil, err
	}
	defer func() { _ = options.Destroy() }()
	native, err := ort.NewDynamicAdvancedSessionWithONNXData(graph, inputs, outputs, options)
	if err != nil {
		return nil, err
	}
	return &Session{native, len(outputs)}, nil
}

// Close frees the graph.
func (s *Session) Close() error { return s.native.Destroy() }

// Run takes and returns tensors in the order of the names given to NewSession.
func (s *Session) Run(inputs ...Input) ([]Tensor[float32], error) {
	values := make([]ort.Value, len(inputs)+s.outputs)
	defer func() {
		for _, value := range values {
			if value != nil {
				_ = value.Destroy()
			}
		}
	}()
	for i, input := range inputs {
		value, err := input.value()
		if err != nil {
			return nil, fmt.Errorf("input %d: %w", i, err)
		}
		values[i] = value
	}
	if err := s.native.Run(values[:len(inputs)], values[len(inputs):]); err != nil {
		return nil, err
	}
	outputs := make([]Tensor[float32], s.outputs)
	for i, value := range values[len(inputs):] {
		tensor, ok := value.(*ort.Tensor[float32])
		if !ok {
			return nil, fmt.Errorf("output %d is not float32", i)
		}
		outputs[i] = Tensor[float32]{tensor.GetShape(), tensor.GetData()}
	}
	return outputs, nil
}
