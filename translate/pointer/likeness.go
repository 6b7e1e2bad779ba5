package pointer

import (
	"io/fs"
	"math"
	"slices"
	"sync"

	"askproxy/translate/onnx"
)

// wordVectors is the encoder's embedding of each token, a byte for each dimension. Training leaves it as it is, so
// the built-in one serves every model. Its 12 MB are read for the first large schema.
var wordVectors = sync.OnceValue(func() []byte {
	const graph, initializer, name, rawData = 7, 5, 8, 9 // fields in onnx.proto

	// The file is built in and tested, so none of this fails.
	file, _ := fs.ReadFile(builtInFiles(), "lower.onnx")
	tensors, _ := onnx.Fields(file, graph, initializer)
	for _, tensor := range tensors {
		if names, _ := onnx.Fields(tensor, name); string(names[0]) == "network.lower.words.weight_quantized" {
			data, _ := onnx.Fields(tensor, rawData)
			return slices.Clone(data[0])
		}
	}
	return nil
})

// likeness is the correlation of two words' vectors, which needs neither their scale nor their zero point.
func (r *Reader) likeness(a, b string) (float64, bool) {
	vectors, i, j := wordVectors(), int(r.vocabulary[a]), int(r.vocabulary[b])
	if i == 0 || j == 0 || max(i, j) >= len(vectors)/width {
		return 0, false
	}
	var x, y, xx, yy, xy int
	other := vectors[j*width:][:width]
	for d, value := range vectors[i*width:][:width] {
		u, v := int(value), int(other[d])
		x, y, xx, yy, xy = x+u, y+v, xx+u*u, yy+v*v, xy+u*v
	}
	return float64(width*xy-x*y) / math.Sqrt(float64(width*xx-x*x)*float64(width*yy-y*y)), true
}
