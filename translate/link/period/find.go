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
	start  int    // its first token, set once it is chosen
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

// Find returns the longest mentions that do not overlap, in order. It needs the whole question, not a part of it:
// the July of "July and August 2005" is in 2005.
func Find(text string) []Mention {
	s := scan(text)
	var terms []term
	for i := 0; i < len(s.tokens); i++ {
		if s.insideWord(i) {
			continue
		}
		t := s.single(i)
		if t.weak && !s.datedBy(i, t.end) {
			t = term{}
		}
		if t = longest(t, s.span(i)); t.end > 0 {
			t.start, i = i, t.end-1
			terms = append(terms, t)
		}
	}
	s.shareYears(terms)
	var found []Mention
	for _, t := range terms {
		found = append(found, s.mention(t))
	}
	return found
}

func (s *sentence) mention(t term) Mention {
	m := Mention{Start: s.tokens[t.start].start, End: s.tokens[t.end-1].end}
	var doubt string
	m.Period, doubt = t.resolve()
	before := t.start - 1
	if s.is(before, "year") {
		before--
	}
	if s.is(before, "fiscal", "financial", "fy") {
		doubt = "is fiscal, and fiscal years start in different months. Give the first and the last month."
	}
	if doubt != "" {
		m.Ambiguous = fmt.Sprintf("%q %s", s.text[m.Start:m.End], doubt)
	}
	if s.is(t.start-1, "than", "over", "under", "least", "most", "since", "before", "after", "until") {
		m.Period = m.Period.Cutoff()
	}
	return m
}

// single reads a period that is not a range.
func (s *sentence) single(i int) term {
	return s.yearEarlier(i, longest(s.window(i), s.timed(i), s.partOf(i), s.duration(i), s.toDate(i), s.same(i)))
}

// plain reads the periods that others are built on.
func (s *sentence) plain(i int) term {
	return longest(s.numeric(i), s.named(i), s.division(i), s.wholeYears(i), s.nearDay(i), s.weekday(i), s.adjacent(i),
		s.numberedWeek(i), s.slashedDay(i))
}

// datedBy reports whether the tokens from i to end stand where a date would: alone, after a preposition, or in a list.
func (s *sentence) datedBy(i, end int) bool {
	if s.is(end, "i", "we", "you", "be", "have", "not", "the", "a") && s.word(i) == "may" {
		return false
	}
	return i == 0 && end == len(s.tokens) ||
		s.is(i-1, "in", "during", "since", "before", "after", "until", "till", "through", "for", "of", "from", "by",
			"on", "vs", "versus", "than", "about", "early", "late", "mid") ||
		s.is(i-1, "and", "or", ",", "to", "with") && (s.isMonth(i-2) || s.is(i-2, "compared")) ||
		s.is(end, "and", "or", ",", "vs", "versus") && s.isMonth(end+1) ||
		s.capitalised(i) && s.is(i, "march", "may") || i == 0 && s.is(i, "march", "may")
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
