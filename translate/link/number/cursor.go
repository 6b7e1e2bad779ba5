package number

import (
	"slices"
	"strings"
	"unicode"
)

// cursor is a place in a text. A method that reports false, or nil, has not moved it.
type cursor struct {
	text string
	pos  int
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' }

func (c *cursor) rest() string { return c.text[c.pos:] }

func (c *cursor) skipSpace() {
	c.pos = len(c.text) - len(strings.TrimLeftFunc(c.rest(), unicode.IsSpace))
}

// literal reads s right at the cursor.
func (c *cursor) literal(s string) bool {
	if !strings.HasPrefix(c.rest(), s) {
		return false
	}
	c.pos += len(s)
	return true
}

// symbol reads s after any space.
func (c *cursor) symbol(s string) bool {
	next := *c
	next.skipSpace()
	if !next.literal(s) {
		return false
	}
	*c = next
	return true
}

// peek returns the next word in lower case, past spaces or one hyphen, and the cursor after it.
func (c *cursor) peek() (string, cursor) {
	next := *c
	if !next.literal("-") {
		next.skipSpace()
	}
	start := next.pos
	next.pos = len(c.text) - len(strings.TrimLeftFunc(next.rest(), inWord))
	return strings.ToLower(c.text[start:next.pos]), next
}

// word reads any one of the words.
func (c *cursor) word(words ...string) bool {
	word, next := c.peek()
	if !slices.Contains(words, word) {
		return false
	}
	*c = next
	return true
}

// phrase reads all of the words, in order.
func (c *cursor) phrase(words ...string) bool {
	next := *c
	for _, word := range words {
		if !next.word(word) {
			return false
		}
	}
	*c = next
	return true
}
