package link

import (
	"slices"
	"strings"

	"askproxy/schema"
)

// Match is how a span came to stand for a stored value.
type Match uint8

// The matches, weakest first.
const (
	Unknown Match = iota // no known value: the span stands as typed
	Partial              // some of the words of one value
	Loose                // a code, initials, another form of the word, or a slip
	Same                 // the same words, but for plurals, punctuation or order, or another name for them
	Exact                // the same but for case and accents
)

// Resolve returns the stored value of a column that a text names. Where there is none, it returns the text.
func (q *Question) Resolve(c *schema.Column, text string) (string, Match) {
	keys := keysOf(text)
	key := strings.Join(keys, "")
	same := valuesIn(c, q.wholeValue[key])
	for _, value := range slices.Concat(same, q.found[c]) {
		if schema.Fold(strings.TrimSpace(value)) == schema.Fold(text) {
			return value, Exact
		}
	}
	if len(keys) == 0 {
		return text, Unknown
	}
	for _, alias := range aliases[key] {
		same = append(same, valuesIn(c, q.wholeValue[alias])...)
	}
	if person(c) {
		// Williams is not William, and nobody is found by a likeness.
		return text, Unknown
	}
	holding := q.holding(c, keys)
	same = append(same, filter(holding, func(value string) bool { return len(keysOf(value)) == len(keys) })...)
	if len(same) > 0 && (c.Complete || !strings.ContainsAny(text, "0123456789")) {
		return same[0], Same
	}
	// A value that a sample lacks may still be in the table.
	if !c.Complete {
		return text, Unknown
	}
	if like := filter(c.Values, func(value string) bool { return q.resembles(text, keys, value) }); len(like) == 1 {
		return like[0], Loose
	}
	if len(holding) == 1 {
		return holding[0], Partial
	}
	return text, Unknown
}

// Found records a stored value that was looked up because the column's sample lacks it, and links it to its span.
func (q *Question) Found(c *schema.Column, span Span, value string) {
	if q.found == nil {
		q.found = map[*schema.Column][]string{}
	}
	q.found[c] = append(q.found[c], value)
	q.markValues([]stored{{c, value}}, span, WholeValue)
}

// Holding returns the known values of a column that hold every word of a text.
func (q *Question) Holding(c *schema.Column, text string) []string { return q.holding(c, keysOf(text)) }

func (q *Question) holding(c *schema.Column, keys []string) []string {
	if len(keys) == 0 {
		return nil
	}
	return filter(valuesIn(c, q.valueWords[keys[0]]), func(value string) bool {
		held := keysOf(value)
		return !slices.ContainsFunc(keys, func(key string) bool { return !slices.Contains(held, key) })
	})
}

func (q *Question) resembles(text string, keys []string, value string) bool {
	value = strings.TrimSpace(value)
	if value == "" || schema.Fold(value[:1]) != keys[0][:1] || strings.ContainsAny(value, "0123456789") {
		return false
	}
	held := keysOf(value)
	typed, kept := strings.Join(keys, ""), strings.Join(held, "")
	switch {
	case len(kept) <= 4 && len(held) == 1 && (value == strings.ToUpper(value) || len(kept) == 1):
		return strings.HasPrefix(typed, kept) || initials(keys) == kept || abbreviates(kept, typed)
	case len(held) > 1 && initials(held) == typed:
		return true
	case len(keys) != len(held):
		return false
	}
	changed := 0
	for i, word := range slices.DeleteFunc(split(text), func(w Word) bool { return w.key == "" }) {
		if keys[i] == held[i] {
			continue
		}
		inflected := word.Text == text[word.Start:word.End] && stem(word.Text) == stem(held[i])
		if changed++; !inflected && (q.isWord(word.Text) || !slip(keys[i], held[i])) {
			return false
		}
	}
	return changed == 1
}

func initials(words []string) string {
	var letters []byte
	for _, word := range words {
		if word != "of" && word != "the" && word != "and" {
			letters = append(letters, word[0])
		}
	}
	return string(letters)
}

var (
	personColumns = setOf("first last given family middle fname lname firstname lastname surname forename email username")
	personTables  = setOf("customer client user employee staff member person people patient student contact")
)

// person reports whether a column holds what people are called.
func person(c *schema.Column) bool {
	among := func(set map[string]bool, name string) bool {
		return slices.ContainsFunc(schema.Words(name), func(word string) bool { return set[singular(word)] })
	}
	label := c.Table.Label
	return among(personColumns, c.Name) || slices.Contains(label, c) && (len(label) > 1 || among(personTables, lastWord(c.Table.Name)))
}

func lastWord(name string) string {
	words := append([]string{""}, schema.Words(name)...)
	return words[len(words)-1]
}

func valuesIn(c *schema.Column, values []stored) []string {
	var found []string
	for _, v := range values {
		if v.column == c {
			found = append(found, v.value)
		}
	}
	return found
}

func filter(values []string, keep func(string) bool) []string {
	var kept []string
	for _, value := range values {
		if keep(value) {
			kept = append(kept, value)
		}
	}
	return kept
}
