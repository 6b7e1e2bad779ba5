// Package number finds the numbers in an English question, in digits or in words, and gives their exact values.
package number

import (
	"math/big"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Mention is a number in a text.
type Mention struct {
	Start, End int    // byte offsets, taking in a sign, a currency symbol and a percent sign
	Value      string // a plain decimal literal for SQL, never rounded
	Percent    bool   // Value is as typed: 15 for "15%"
}

// Find returns the longest mentions that do not overlap, in order.
func Find(text string) []Mention {
	var found []Mention
	for i := 0; i < len(text); {
		if m, ok := mentionAt(cursor{text, i}); ok {
			found = append(found, m)
			i = m.End
			continue
		}
		// Whole words are skipped, so that "Q1" and "A100" hold no number.
		rest := strings.TrimLeftFunc(text[i:], inWord)
		if len(rest) == len(text)-i {
			_, size := utf8.DecodeRuneInString(rest)
			rest = rest[size:]
		}
		i = len(text) - len(rest)
	}
	return found
}

func mentionAt(c cursor) (Mention, bool) {
	m := Mention{Start: c.pos}
	if r, _ := utf8.DecodeRuneInString(c.rest()); unicode.IsSpace(r) {
		return m, false
	}
	negative := c.sign()
	if c.currency() && !negative {
		negative = c.sign()
	}
	value := c.amount()
	if value == nil {
		return m, false
	}
	switch {
	case c.symbol("%"), c.word("percent", "pct"), c.phrase("per", "cent"):
		m.Percent = true
	case c.symbol("¢"), c.word("cent", "cents", "pence"):
		value.Quo(value, whole(100))
	default:
		c.addCents(value)
	}
	if negative {
		value.Neg(value)
	}
	places, _ := value.FloatPrec()
	m.End, m.Value = c.pos, value.FloatString(places)
	return m, true
}

// sign reads a minus, but not the hyphen of "10-20" or "SKU-7".
func (c *cursor) sign() bool {
	if before, _ := utf8.DecodeLastRuneInString(c.text[:c.pos]); inWord(before) || before == '%' || before == '-' {
		return false
	}
	if c.literal("-") || c.literal("−") {
		return true
	}
	if r, _ := utf8.DecodeRuneInString(c.rest()); !unicode.IsLetter(r) || !c.word("minus", "negative") {
		return false
	}
	c.skipSpace()
	return true
}

func (c *cursor) currency() bool {
	r, size := utf8.DecodeRuneInString(c.rest())
	if !unicode.Is(unicode.Sc, r) {
		return false
	}
	c.pos += size
	c.skipSpace()
	return true
}

// addCents reads the rest of "5 dollars and 50 cents".
func (c *cursor) addCents(value *big.Rat) {
	next := *c
	if !next.word("dollar", "dollars", "euro", "euros") {
		return
	}
	next.word("and")
	next.skipSpace()
	if cents := next.amount(); cents != nil && next.word("cent", "cents") {
		value.Add(value, cents.Quo(cents, whole(100)))
		*c = next
	}
}

// amount reads a number without sign or unit. It returns nil, and stays put, if there is none.
func (c *cursor) amount() *big.Rat {
	if value := c.digits(); value != nil {
		return value
	}
	if r, _ := utf8.DecodeRuneInString(c.rest()); !unicode.IsLetter(r) {
		return nil
	}
	return c.spelled()
}

func whole(n int64) *big.Rat { return new(big.Rat).SetInt64(n) }
