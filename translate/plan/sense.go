package plan

import (
	"math/big"
	"slices"

	"askproxy/schema"
	"askproxy/translate/link"
)

var milliseconds = map[string]int64{
	"ms": 1, "millis": 1, "millisecond": 1, "milliseconds": 1,
	"sec": 1e3, "secs": 1e3, "second": 1e3, "seconds": 1e3,
	"mins": 60e3, "minute": 60e3, "minutes": 60e3,
	"hrs": 3600e3, "hour": 3600e3, "hours": 3600e3,
}

// inUnitOf converts a number that the question gives in one unit of time to the one that a value is named after.
func (s *scope) inUnitOf(subject expr, value string, span link.Span) string {
	var said, kept int64
	for _, w := range s.q.Words[span.First:min(span.Last+2, len(s.q.Words))] {
		said = max(said, milliseconds[w.Text])
	}
	// Only a plural names a unit: second_score and hour_of_day hold no duration.
	for _, word := range schema.Words(subject.name) {
		if word[len(word)-1] == 's' {
			kept = max(kept, milliseconds[word])
		}
	}
	amount, ok := new(big.Rat).SetString(value)
	if !ok || said == 0 || kept == 0 {
		return value
	}
	digits, exact := amount.Mul(amount, big.NewRat(said, kept)).FloatPrec()
	if !exact {
		digits = 6
	}
	return amount.FloatString(digits)
}

// againstAge reports a sort on a date in the direction opposite to the question's only word of age.
func (s *scope) againstAge(key expr, descending bool) bool {
	says := func(words ...string) bool {
		return slices.ContainsFunc(s.q.Words, func(w link.Word) bool { return slices.Contains(words, w.Text) })
	}
	old, young := says("oldest", "eldest"), says("youngest", "newest", "latest", "recent", "recently", "last")
	return key.kind.IsDate() && (descending && old && !young || !descending && !old && says("youngest", "newest"))
}
