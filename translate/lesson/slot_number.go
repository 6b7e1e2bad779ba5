package lesson

import (
	"slices"
	"strconv"
	"strings"

	"askproxy/translate/link/number"
)

var (
	comparisons = strings.Fields("= <> != < <= > >= BETWEEN AND")
	arithmetic  = strings.Fields("+ - * / % DIV MOD .")
)

// findNumbers makes a slot of each number that the question has once, and the SQL once as a bound or a count.
func (t *taught) findNumbers() {
	s := t.statement
	for _, m := range t.question.Numbers {
		twins := slices.DeleteFunc(slices.Clone(t.question.Numbers), func(other number.Mention) bool { return other.Value != m.Value })
		var places []extent
		for i := range s.tokens {
			if equalNumbers(s.text(i), m.Value) && !s.isLayout(i) {
				places = append(places, extent{i, i})
			}
		}
		if len(twins) != 1 || len(places) != 1 {
			continue
		}
		i, at := places[0].first, cover(t.words, m.Start, m.End)
		counts := s.text(i-1) == "LIMIT" && s.text(i+1) != "," || s.text(i-1) == "INTERVAL"
		// 0 and 1 are also how SQL says false and true.
		bounds := slices.Contains(comparisons, s.text(i-1)) && !slices.Contains(arithmetic, s.text(i+1)) &&
			(s.text(i-1) != "=" || m.Value != "0" && m.Value != "1") && !t.question.Words[t.question.Cover(m.Start, m.End).First].Period
		if !counts && !bounds {
			continue
		}
		t.add(slot{extent: at, number: true, fill: func(a *asking, words []word) change {
			for _, now := range a.Numbers {
				whole := strings.Trim(now.Value, "0123456789") == ""
				if a.fills(words, now.Start, now.End) && now.Percent == m.Percent && (whole || !counts) {
					return change{was: m.Value, now: now.Value, edits: editsAt(places, now.Value)}
				}
			}
			return change{}
		}}, places)
	}
}

func equalNumbers(a, b string) bool {
	x, errA := strconv.ParseFloat(a, 64)
	y, errB := strconv.ParseFloat(b, 64)
	return errA == nil && errB == nil && x == y
}

// isLayout reports whether a token is the digits of ROUND(x, 2), or the place of an output in ORDER BY 2.
func (s *statement) isLayout(i int) bool {
	if s.text(i-1) != "," || s.text(i+1) != ")" {
		return s.text(i-1) == "BY"
	}
	for open := range i {
		if s.text(open) == "(" && s.closing(open) == i+1 {
			return s.text(open-1) == "ROUND"
		}
	}
	return false
}
