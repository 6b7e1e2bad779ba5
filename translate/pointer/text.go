package pointer

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/jinzhu/inflection"

	"askproxy/schema"
	"askproxy/translate/link"
	"askproxy/translate/onnx"
)

// Text is a sequence for the lower half of the encoder, which averages the tokens of each owner into one vector.
type Text struct {
	Tokens []int32
	Owners []int32 // counted from 0, or unowned
}

const unowned = -1

func (t *Text) add(owner int, tokens ...int32) {
	for _, token := range tokens {
		t.Tokens, t.Owners = append(t.Tokens, token), append(t.Owners, int32(owner))
	}
}

func (t *Text) vectors() int { return int(slices.Max(t.Owners)) + 1 }

// key is the same for equal texts, and only for those.
func (t *Text) key() string {
	key := make([]byte, 0, 4*len(t.Tokens))
	for i, token := range t.Tokens {
		key = binary.AppendVarint(binary.AppendVarint(key, int64(token)), int64(t.Owners[i]))
	}
	return string(key)
}

// Limits that keep every Text within the encoder's 512 positions.
const (
	// MaxWords is the most words and punctuation marks in a question and the turns that it builds on.
	MaxWords       = 250
	maxWordTokens  = 6
	maxNameTokens  = 16
	columnsPerText = 24
)

// Reader turns questions and schemas into the network's inputs, for serving and for training alike.
type Reader struct {
	tokenizer  *onnx.Tokenizer
	vocabulary map[string]int32
}

// NewReader takes the contents of the encoder's tokenizer.json.
func NewReader(definition []byte) (*Reader, error) {
	tokenizer, err := onnx.NewTokenizer(definition)
	if err != nil {
		return nil, err
	}
	var file struct {
		Model struct{ Vocab map[string]int32 }
	}
	if err := json.Unmarshal(definition, &file); err != nil {
		return nil, fmt.Errorf("reading the vocabulary: %w", err)
	}
	return &Reader{tokenizer, file.Model.Vocab}, nil
}

// Index returns the schema's index, which takes the encoder's vocabulary for the common words of English, and
// tells by its vectors how alike two are.
func (r *Reader) Index(s *schema.Schema) *link.Index {
	return link.IndexOf(s, func(word string) bool { return r.vocabulary[word] != 0 }).With(r.likeness)
}

func (r *Reader) tokens(limit int, words ...string) []int32 {
	var tokens []int32
	for _, word := range words {
		if token, whole := r.vocabulary[word]; whole {
			tokens = append(tokens, token)
		} else {
			tokens = append(tokens, r.tokenizer.Encode(word)...)
		}
	}
	if len(tokens) == 0 {
		return []int32{r.vocabulary["[UNK]"]}
	}
	return tokens[:min(len(tokens), limit)]
}

// questionText has a vector for each word, and then for [CLS] and [SEP], where the pretrained layers rest their attention.
func (r *Reader) questionText(q *link.Question) *Text {
	text, words := &Text{}, len(q.Words)
	text.add(words, r.vocabulary["[CLS]"])
	for i, w := range q.Words {
		text.add(i, r.tokens(min(maxWordTokens, 2*MaxWords/words), w.Text)...)
	}
	text.add(words+1, r.vocabulary["[SEP]"])
	return text
}

type tableTexts struct{ table *schema.Table }

// place returns the text that holds an item, "table : column , column", and which of its vectors is the item's.
func (r *Reader) place(x *link.Index, item link.Item) (*Text, int) {
	t := item.Table
	texts, _ := x.Schema.Derived(tableTexts{t}, func() any {
		var texts []*Text
		for columns := range slices.Chunk(t.Columns, columnsPerText) {
			text, separator := &Text{}, ":"
			text.add(unowned, r.vocabulary["[CLS]"])
			text.add(0, r.nameTokens(x.Name(link.Item{Table: t}), t.Comment)...)
			for i, c := range columns {
				text.add(unowned, r.vocabulary[separator])
				text.add(i+1, r.nameTokens(columnName(x, c))...)
				separator = ","
			}
			text.add(unowned, r.vocabulary["[SEP]"])
			texts = append(texts, text)
		}
		return texts
	}).([]*Text)
	i := slices.Index(t.Columns, item.Column)
	return texts[max(i, 0)/columnsPerText], i%columnsPerText + 1
}

// columnName returns a column's name and comment. In most of its training, created_at stood beside a better date, so the
// network shuns it. Where it is the table's main date and none is named after the table, it is read as "order date".
func columnName(x *link.Index, c *schema.Column) ([]string, string) {
	name, table := x.Name(link.Of(c)), x.ShortName(c.Table)
	if !c.MarksCreation() || c != c.Table.MainDate() || len(table) == 0 {
		return name, c.Comment
	}
	noun := inflection.Singular(table[len(table)-1])
	for _, other := range c.Table.Columns {
		if words := x.Name(link.Of(other)); other != c && other.Kind.IsDate() && (slices.Contains(words, noun) || slices.Equal(words, []string{"date"})) {
			return name, c.Comment
		}
	}
	return []string{noun, "date"}, ""
}

// nameTokens spells a name without its serial numbers, and then what its comment adds.
func (r *Reader) nameTokens(name []string, comment string) []int32 {
	words := slices.DeleteFunc(slices.Clone(name), func(word string) bool {
		return len(word) > 4 && strings.Trim(word, "0123456789") == ""
	})
	for _, word := range schema.Words(comment) {
		if len(words) < len(name)+5 && !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	return r.tokens(maxNameTokens, words...)
}
