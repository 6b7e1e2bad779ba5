package number

import (
	"math/big"
	"strings"
)

// suffixes are the scales written against the digits, as in "1.5k".
var suffixes = map[string]int64{"k": 1e3, "m": 1e6, "mn": 1e6, "b": 1e9, "bn": 1e9}

// digits reads "1,200.50", ".5", "1e6", "3rd", "1.5k" or "2 million".
func (c *cursor) digits() *big.Rat {
	start := c.pos
	n := digitRun(c.rest())
	if n == 0 && start > 0 && !strings.ContainsRune(" \t\n($-=<>", rune(c.text[start-1])) {
		return nil // the point of "No.5" is not a decimal point
	}
	c.pos += n
	if n >= 1 && n <= 3 && c.text[start] != '0' {
		c.groups()
	}
	if rest := c.rest(); strings.HasPrefix(rest, ".") && digitRun(rest[1:]) > 0 {
		c.pos += 1 + digitRun(rest[1:])
	}
	if c.pos == start {
		return nil
	}
	c.exponent()
	value, _ := new(big.Rat).SetString(strings.ReplaceAll(c.text[start:c.pos], ",", ""))
	if value == nil {
		c.pos = start
		return nil
	}
	if word, next := c.peek(); next.pos-len(word) == c.pos {
		if scale, ok := suffixes[word]; ok {
			*c = next
			return value.Mul(value, whole(scale))
		}
		if c.word("st", "nd", "rd", "th") {
			return value
		}
	}
	c.scale(value)
	return value
}

// groups reads thousands, and the Indian "1,00,000", but not the list "1,2,3".
func (c *cursor) groups() {
	for next := *c; next.literal(","); {
		n := digitRun(next.rest())
		if n != 2 && n != 3 {
			return
		}
		if next.pos += n; n == 3 {
			*c = next
		}
	}
}

// exponent reads at most two digits, which keeps the written-out value short.
func (c *cursor) exponent() {
	next := *c
	if !next.literal("e") && !next.literal("E") {
		return
	}
	_ = next.literal("-") || next.literal("+")
	if word, after := next.peek(); word != "" && len(word) <= 2 && digitRun(next.rest()) == len(word) {
		*c = after
	}
}

func digitRun(s string) int {
	n := 0
	for n < len(s) && '0' <= s[n] && s[n] <= '9' {
		n++
	}
	return n
}
