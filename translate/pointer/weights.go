// Package pointer is the built-in model: an encoder that reads a question beside a schema, and a decoder that writes
// a plan by choosing words and pointing at tables, columns and the question. docs/model.md describes it.
package pointer

import (
	"embed"
	"io/fs"
)

//go:embed weights
var builtIn embed.FS

// maxSteps is the length of the longest plan.
const maxSteps = 64

// BuiltInReader returns the Reader for the built-in encoder, without loading the network.
func BuiltInReader() (*Reader, error) {
	definition, err := fs.ReadFile(builtInFiles(), "tokenizer.json")
	if err != nil {
		return nil, err
	}
	return NewReader(definition)
}

func builtInFiles() fs.FS {
	files, _ := fs.Sub(builtIn, "weights") // fails only for a malformed name
	return files
}
