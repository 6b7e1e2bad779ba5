package schema

import (
	"runtime"
	"sync/atomic"
	"unicode/utf8"
)

// Estimates of memory in bytes. They allow for what questions derive from a schema, such as its word index, when few
// of its words repeat. translate/narrow tests them against the heap.
const (
	tableOverhead  = 1900
	columnOverhead = 500
	keyOverhead    = 200
	nameWord       = 300 // for each word of a name or a comment
	valueOverhead  = 220
	valueWord      = 145

	// valueShare keeps the values of one schema to a quarter of the cache, and of one table to a quarter of what is left.
	valueShare = 4
)

// usage is what a schema and its clones share.
type usage struct {
	clones  atomic.Int64 // that are still in memory
	dropped atomic.Bool
}

func (u *usage) count(clone *Schema) {
	u.clones.Add(1)
	runtime.AddCleanup(clone, func(u *usage) { u.clones.Add(-1) }, u)
}

// Dropped reports whether the Catalog has let go of the schema, or of the one that it is a clone of. It then no longer
// counts against the Catalog's limit, so no other cache may keep it.
func (s *Schema) Dropped() bool { return s.usage.dropped.Load() }

// Bytes estimates the memory that the schema holds, with all that questions derive from it.
func (s *Schema) Bytes() int {
	n := keyOverhead * len(s.Keys)
	for _, t := range s.Tables {
		n += tableOverhead + textBytes(t.Name, nameWord) + textBytes(t.Comment, nameWord)
		for _, c := range t.Columns {
			n += columnOverhead + textBytes(c.Name, nameWord) + textBytes(c.Comment, nameWord) + listBytes(c.Values)
		}
	}
	return n
}

// textBytes allows for a text, its folded copies, and each of its words. A word starts at a change of case too.
func textBytes(text string, word int) int {
	n, inWord := 3*len(text), false
	for i := range len(text) {
		letter := 'a' <= text[i] && text[i] <= 'z' || text[i] >= utf8.RuneSelf
		upper := 'A' <= text[i] && text[i] <= 'Z' || '0' <= text[i] && text[i] <= '9'
		if (letter || upper) && !inWord || upper && i > 0 && text[i-1] >= 'a' {
			n += word
		}
		inWord = letter || upper
	}
	return n
}

func listBytes(values []string) (n int) {
	for _, value := range values {
		n += valueOverhead + textBytes(value, valueWord)
	}
	return n
}

// bytes is for what the schema does not share: types and indexes as the server gave them.
func (l layout) bytes() (n int) {
	for _, t := range l {
		n += keyOverhead * (1 + len(t.indexes) + len(t.references))
		for _, c := range t.columns {
			n += keyOverhead + len(c.sqlType)
		}
	}
	return n
}

func valueBytes(samples map[string]*sample) int {
	n := 0
	for _, s := range samples {
		n += s.bytes()
	}
	return n
}

func (s *sample) bytes() int {
	n := 0
	for _, stored := range s.columns {
		n += listBytes(stored.values)
	}
	return n
}

// shrink drops the rarest values of the columns that have most, until the sample fits.
func (s *sample) shrink(room int) {
	for keep := wholeRows; keep > 0 && s.bytes() > room; {
		keep /= 2
		for name, stored := range s.columns {
			if len(stored.values) > keep {
				s.columns[name] = storedValues{values: append([]string(nil), stored.values[:keep]...)}
			}
		}
	}
}
