package onnx

// #cgo LDFLAGS: -L${SRCDIR}/lib
import "C"

import (
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"strings"

	"github.com/daulet/tokenizers"
)

// Tokenizer turns text into a model's token ids. It is safe for concurrent use, and is freed by the garbage collector.
type Tokenizer struct{ native *tokenizers.Tokenizer }

// NewTokenizer reads the contents of a Hugging Face tokenizer.json, ignoring its padding and truncation.
func NewTokenizer(definition []byte) (*Tokenizer, error) {
	var fields map[string]json.RawMessage
	err := json.Unmarshal(definition, &fields)
	delete(fields, "padding")
	delete(fields, "truncation")
	definition, marshalErr := json.Marshal(fields)
	if err := errors.Join(err, marshalErr); err != nil {
		return nil, fmt.Errorf("reading tokenizer.json: %w", err)
	}
	// Despite its name, this option has a special token's spelling, such as [SEP], read as ordinary text.
	native, err := tokenizers.FromBytes(definition, tokenizers.WithEncodeSpecialTokens())
	if err != nil {
		return nil, fmt.Errorf("reading tokenizer.json: %w", err)
	}
	t := &Tokenizer{native}
	runtime.AddCleanup(t, func(native *tokenizers.Tokenizer) { _ = native.Close() }, native)
	return t, nil
}

// Encode returns the ids of the whole text. It adds no special token, and no text can spell one.
// A NUL, which would end the C string, counts as a space, and invalid UTF-8 as U+FFFD.
func (t *Tokenizer) Encode(text string) []int32 {
	defer runtime.KeepAlive(t)
	encoding := t.native.EncodeWithOptions(strings.ReplaceAll(text, "\x00", " "), false)
	ids := make([]int32, len(encoding.IDs))
	for i, id := range encoding.IDs {
		ids[i] = int32(id)
	}
	return ids
}
