package period

import "fmt"

// Mention is a period in a text.
type Mention struct {
	// Start and End are byte offsets. They leave out a leading preposition or "the", but take in the "between" or
	// "from" of a range.
	Start, End int
	Period     Period
	// Ambiguous is a sentence for the user when the spelling has two readings, or none ("February 30").
	// Period is then only a guess.
	Ambiguous string
}

// term is what a rule has read: a date, which may yet borrow from the other end of a range, or a finished period.
type term struct {
	date   *date
	period Period
	end    int    // the token after it; 0 when the rule did not match
	doubt  string // what is wrong with it, to follow its quoted text
	weak   bool   // a word that often means something else, and counts only after a preposition or in a range
}

func (t term) resolve() (Period, string) {
	if t.date == nil {
		return t.period, t.doubt
	}
	if fault := t.date.fault(); fault != "" {
		return t.date.period(), fault
	}
	return t.date.period(), t.doubt
}

// Find returns the longest mentions that do not overlap, in order.
func Find(text string) []Mention {
	var found []Mention
	s := scan(text)
	for i := 0; i < len(s.tokens); i++ {
		if s.insideWord(i) {
			continue
		}
		t := s.single(i)
		if t.weak && !s.datedBy(i, t.end) {
			t = term{}
		}
		if t = longest(t, s.span(i)); t.end == 0 {
			continue
		}
		m := Mention{Start: s.tokens[i].start, End: s.tokens[t.end-1].end}
		var doubt string
		if m.Period, doubt = t.resolve(); doubt != "" {
			m.Ambiguous = fmt.Sprintf("%q %s", text[m.Start:m.End], doubt)
		}
		if s.is(i-1, "than", "over", "under", "least", "most", "since", "before", "after", "until") {
			m.Period = m.Period.Cutoff()
		}
		found = append(found, m)
		i = t.end - 1
	}
	return found
}

// single reads a period that is not a range.
func (s *sentence) single(i int) term {
	return longest(s.window(i), s.timed(i), s.partOf(i), s.duration(i), s.toDate(i))
}

// plain reads the periods that others are built on.
func (s *sentence) plain(i int) term {
	return longest(s.numeric(i), s.named(i), s.division(i), s.wholeYears(i), s.nearDay(i), s.weekday(i), s.adjacent(i))
}

// datedBy reports whether the tokens from i to end stand where a date would: alone, after a preposition, or in a list.
func (s *sentence) datedBy(i, end int) bool {
	if s.is(end, "i", "we", "you", "be", "have", "not") && s.word(i) == "may" {
		return false
	}
	return i == 0 && end == len(s.tokens) ||
		s.is(i-1, "in", "during", "since", "before", "after", "until", "till", "through", "for", "of", "from", "by",
			"on", "vs", "versus", "than", "about", "early", "late", "mid") ||
		s.is(i-1, "and", "or", ",", "to", "with") && (s.isMonth(i-2) || s.is(i-2, "compared")) ||
		s.is(end, "and", "or", ",", "vs", "versus") && s.isMonth(end+1) ||
		s.capitalised(i) && s.is(i, "march", "may") || i == 0 && s.is(i, "march")
}

func (s *sentence) isMonth(i int) bool { return months[s.word(i)] > 0 }

// longest prefers the earlier of two terms of one length.
func longest(terms ...term) term {
	var best term
	for _, t := range terms {
		if t.end > best.end {
			best = t
		}
	}
	return best
}
