package onnx

import (
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

// tinyBERT asks for padding to 8 tokens, truncation at 4, and [CLS] and [SEP] around the text.
const tinyBERT = `{
  "version": "1.0",
  "truncation": {"direction": "Right", "max_length": 4, "strategy": "LongestFirst", "stride": 0},
  "padding": {"strategy": {"Fixed": 8}, "direction": "Right", "pad_id": 0, "pad_type_id": 0, "pad_token": "[PAD]"},
  "added_tokens": [{"id": 3, "content": "[SEP]", "single_word": false, "lstrip": false, "rstrip": false, "normalized": false, "special": true}],
  "normalizer": {"type": "BertNormalizer", "clean_text": true, "handle_chinese_chars": true, "lowercase": true},
  "pre_tokenizer": {"type": "BertPreTokenizer"},
  "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 2], "sep": ["[SEP]", 3]},
  "model": {"type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##", "max_input_chars_per_word": 100,
    "vocab": {"[PAD]": 0, "[UNK]": 1, "[CLS]": 2, "[SEP]": 3, "order": 4, "##s": 5, "cafe": 6, "sep": 7}}
}`

func newTinyBERT(t *testing.T) *Tokenizer {
	t.Helper()
	tokenizer, err := NewTokenizer([]byte(tinyBERT))
	if err != nil {
		t.Fatal(err)
	}
	return tokenizer
}

func TestEncode(t *testing.T) {
	tokenizer := newTinyBERT(t)
	var group sync.WaitGroup
	for text, want := range map[string][]int32{
		"":                      {},
		"Orders":                {4, 5},
		"orders orders Café up": {4, 5, 4, 5, 6, 1},
		"order\x00cafe":         {4, 6},
		"order \xff cafe":       {4, 6},
		"[SEP]":                 {1, 7, 1},
	} {
		group.Go(func() {
			if got := tokenizer.Encode(text); !slices.Equal(got, want) {
				t.Errorf("Encode(%q) = %v, want %v", text, got, want)
			}
		})
	}
	group.Wait()
}

func TestEncodeReadsPastAnyBytes(t *testing.T) {
	tokenizer := newTinyBERT(t)
	rapid.Check(t, func(t *rapid.T) {
		ids := tokenizer.Encode(string(rapid.SliceOf(rapid.Byte()).Draw(t, "prefix")) + " cafe")
		if len(ids) == 0 || ids[len(ids)-1] != 6 {
			t.Fatalf("the last word is missing from %v", ids)
		}
	})
}

func TestNewTokenizerRefusesOtherFiles(t *testing.T) {
	for _, definition := range []string{"", "null", "{}", "[1]", `{"model": 7}`, tinyBERT[:200]} {
		if _, err := NewTokenizer([]byte(definition)); err == nil || !strings.Contains(err.Error(), "tokenizer.json") {
			t.Errorf("NewTokenizer(%q) returned %v", definition, err)
		}
	}
}
