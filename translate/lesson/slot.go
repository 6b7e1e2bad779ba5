package lesson

import (
	"slices"

	"askproxy/translate/link"
)

// slot is words of an example's question that its SQL spells out, so that others can take their place. A wrong
// substitution would be a wrong answer with full confidence, so where the SQL leaves any doubt there is no slot.
type slot struct {
	extent // of the question's words
	number bool
	// fill returns no edits if the words cannot stand here.
	fill func(a *asking, words []word) change
}

// change is what stands in a slot.
type change struct {
	at       extent // of the asker's words
	was, now string // for the reading
	edits    []edit // none if they are the example's own
}

func editsOf(changes []change) (edits []edit) {
	for _, c := range changes {
		edits = append(edits, c.edits...)
	}
	return edits
}

// edit replaces tokens of the SQL.
type edit struct {
	extent
	sql string
}

// taught is an example whose slots are being found.
type taught struct {
	*entry
	question *link.Question
	words    []word
	slots    []slot
	taken    []extent // of the SQL's tokens
}

func slotsOf(e *entry, words []word, index *link.Index) []slot {
	if e.err != nil {
		return nil
	}
	t := &taught{entry: e, question: index.Read(e.Phrase), words: words}
	t.findValues()
	t.findPeriods()
	t.findNumbers()
	slices.SortFunc(t.slots, func(a, b slot) int { return a.first - b.first })
	return t.slots
}

// add makes a slot, unless its words or its places in the SQL are another's.
func (t *taught) add(s slot, places []extent) {
	meets := func(a, b extent) bool { return a.first <= b.last && b.first <= a.last }
	for _, place := range places {
		if slices.ContainsFunc(t.taken, func(other extent) bool { return meets(place, other) }) {
			return
		}
	}
	if len(places) > 0 && !slices.ContainsFunc(t.slots, func(other slot) bool { return meets(s.extent, other.extent) }) {
		t.slots, t.taken = append(t.slots, s), append(t.taken, places...)
	}
}

// cover returns the words that overlap a range of bytes.
func cover(words []word, start, end int) extent {
	first := slices.IndexFunc(words, func(w word) bool { return w.end > start })
	last := first
	for last+1 < len(words) && words[last+1].start < end {
		last++
	}
	return extent{first, last}
}

// fills reports whether a range of the question's bytes takes exactly the given words.
func (a *asking) fills(words []word, start, end int) bool {
	at := cover(a.words, start, end)
	return at.first >= 0 && slices.Equal(a.words[at.first:at.last+1], words)
}

func editsAt(places []extent, sql string) (edits []edit) {
	for _, place := range places {
		edits = append(edits, edit{place, sql})
	}
	return edits
}
