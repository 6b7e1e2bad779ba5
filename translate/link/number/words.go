package number

import (
	"math/big"
	"strings"
)

var (
	cardinals = counted("zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen " +
		"sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety")
	ordinals = counted("zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth " +
		"thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth thirtieth fortieth " +
		"fiftieth sixtieth seventieth eightieth ninetieth hundredth")
	times  = map[string]int64{"once": 1, "twice": 2, "thrice": 3}
	scales = map[string]int64{
		"dozen": 12, "hundred": 100, "thousand": 1e3, "lakh": 1e5, "million": 1e6, "mil": 1e6, "crore": 1e7,
		"billion": 1e9, "bn": 1e9, "trillion": 1e12,
	}
)

// counted numbers a list of words: by ones up to twenty, then by tens.
func counted(list string) map[string]int64 {
	values := map[string]int64{}
	for i, word := range strings.Fields(list) {
		values[word] = int64(max(i, (i-18)*10))
	}
	return values
}

// spelled reads a number in words.
func (c *cursor) spelled() *big.Rat {
	word, next := c.peek()
	if n, ok := times[word]; ok {
		*c = next
		return whole(n)
	}
	if _, ok := scales[word]; ok && word != "mil" && word != "bn" {
		return c.sum(whole(1))
	}
	switch word {
	case "half":
		*c = next
		return c.half()
	case "a":
		return c.article(next)
	}
	n, ordinal, ok := c.belowHundred()
	switch {
	case !ok:
		return nil
	case ordinal:
		return whole(n)
	}
	value := whole(n)
	c.fraction(value)
	return c.sum(value)
}

// half reads what may follow the word: "half a million".
func (c *cursor) half() *big.Rat {
	value := big.NewRat(1, 2)
	next := *c
	next.word("a")
	if next.scale(value) > 1 {
		*c = next
	}
	return value
}

// article reads the phrases in which "a" is a number. The cursor next stands after the "a".
func (c *cursor) article(next cursor) *big.Rat {
	word, after := next.peek()
	if _, ok := scales[word]; ok {
		*c = next
		return c.sum(whole(1))
	}
	switch word {
	case "single", "dollar", "buck", "euro", "pound":
		*c = after
		return whole(1)
	case "cent", "penny":
		*c = after
		return big.NewRat(1, 100)
	case "couple":
		*c = after
		return whole(2)
	case "half":
		*c = after
		return c.half()
	}
	return nil
}

func (c *cursor) belowHundred() (n int64, ordinal, ok bool) {
	word, next := c.peek()
	if n, ok = ordinals[word]; ok {
		*c = next
		return n, true, true
	}
	if n, ok = cardinals[word]; !ok {
		return 0, false, false
	}
	*c = next
	word, next = c.peek()
	if unit := cardinals[word] + ordinals[word]; n >= 20 && unit >= 1 && unit <= 9 {
		*c = next
		return n + unit, ordinals[word] > 0, true
	}
	return n, false, true
}

// fraction adds "and a half" or "point two five".
func (c *cursor) fraction(value *big.Rat) {
	if c.phrase("and", "a", "half") {
		value.Add(value, big.NewRat(1, 2))
		return
	}
	next := *c
	if !next.word("point") {
		return
	}
	for place := whole(1); ; {
		word, after := next.peek()
		digit, ok := cardinals[word]
		if !ok || digit > 9 {
			return
		}
		place.Quo(place, whole(10))
		value.Add(value, new(big.Rat).Mul(place, whole(digit)))
		next, *c = after, after
	}
}

// scale multiplies value by the rising scale words that follow ("hundred thousand") and returns the last, or 1.
func (c *cursor) scale(value *big.Rat) int64 {
	for last := int64(1); ; {
		word, next := c.peek()
		if scales[word] <= last {
			return last
		}
		last, *c = scales[word], next
		value.Mul(value, whole(last))
	}
}

// sum reads the rest of "two | thousand five hundred and six". Each part must be smaller than the scale before it,
// so "one hundred and two hundred" is two numbers.
func (c *cursor) sum(group *big.Rat) *big.Rat {
	last := c.hundreds(group)
	for last >= 100 {
		next := *c
		next.word("and")
		n, _, ok := next.belowHundred()
		if !ok {
			break
		}
		part := whole(n)
		scale := next.hundreds(part)
		if part.Cmp(whole(last)) >= 0 || scale >= last {
			break
		}
		group.Add(group, part)
		last, *c = scale, next
	}
	return group
}

// hundreds reads the rest of "two | hundred and fifty thousand" and returns its last scale.
func (c *cursor) hundreds(value *big.Rat) int64 {
	last := c.scale(value)
	if last != 100 {
		return last
	}
	next := *c
	and := next.word("and")
	n, _, ok := next.belowHundred()
	word, _ := next.peek()
	// "Between one hundred and two thousand" is a range far more often than it is 102,000.
	if !ok || word == "hundred" || and && n < 10 && scales[word] > 0 {
		return 1
	}
	*c = next
	value.Add(value, whole(n))
	return c.scale(value)
}
