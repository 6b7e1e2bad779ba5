package lesson

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"askproxy/schema"
)

// Book is a database's lessons for one caller. It never changes once loaded, and is safe for concurrent use.
type Book struct {
	// Schema is the caller's, with a column for each term that is not just another name.
	Schema *schema.Schema
	// Unread says why the lessons could not be read, or nothing.
	Unread string

	stamp    uint64
	sqlMode  string
	terms    map[string][]*entry // by the singular of their words
	longest  int                 // term, in words
	examples []*example
}

type latestBook struct{ sqlMode string }

// Load returns the lessons as the caller's connection reads them now: the same *Book for as long as they and the
// schema stay the same, which costs one small statement. A caller who may not read them gets an empty one.
func Load(ctx context.Context, conn schema.Conn, session schema.Session, s *schema.Schema) (*Book, error) {
	latest, _ := s.Derived(latestBook{session.SQLMode}, func() any { return new(atomic.Pointer[Book]) }).(*atomic.Pointer[Book])
	book, st := latest.Load(), store{conn, session}
	stamp, err := st.stamp(ctx)
	if err == nil && book != nil && book.stamp == stamp && book.Unread == "" {
		return book, nil
	}
	var records []record
	if err == nil && stamp != 0 {
		records, stamp, err = st.read(ctx)
	}
	switch code := schema.Code(err); {
	case err == nil:
		book = newBook(records, s, session.SQLMode)
		book.stamp = stamp
	case code == 1100 && book != nil: // under LOCK TABLES, the last reading is the best there is
	case code != 1100 && schema.Inconclusive(err):
		return nil, err
	default:
		unread := messageOf(err)
		if schema.Denied(err) {
			unread = "this account lacks SELECT on " + st.table()
		}
		if book == nil || book.Unread != unread {
			book = &Book{Schema: s, Unread: unread}
		}
	}
	latest.Store(book)
	return book, nil
}

func newBook(records []record, s *schema.Schema, sqlMode string) *Book {
	b := &Book{Schema: s, sqlMode: sqlMode, terms: map[string][]*entry{}}
	if slices.ContainsFunc(records, func(r record) bool { return !r.Example }) {
		b.Schema = s.Clone()
	}
	var columns []*schema.Column
	for _, r := range records {
		if r.Example {
			b.examples = append(b.examples, newExample(r, b))
			continue
		}
		term, words := newEntry(r, b.Schema, sqlMode), wordsOf(r.Phrase)
		key := keyOf(singular(words))
		b.terms[key], b.longest = append(b.terms[key], term), max(b.longest, len(words))
		if term.formula() != nil {
			columns = append(columns, term.item.Column)
		}
	}
	// Added last, so that no term can be read as a column of another.
	for _, c := range columns {
		c.Table.Columns = append(c.Table.Columns, c)
	}
	return b
}

// formula is nil for a term that is just another name, or cannot be read.
func (e *entry) formula() *schema.Formula {
	if e.item.Column == nil {
		return nil
	}
	return e.item.Column.Formula
}

// String says how much has been taught.
func (b *Book) String() string {
	if b.Unread != "" {
		return "could not be read: " + b.Unread
	}
	terms := 0
	for _, alike := range b.terms {
		terms += len(alike)
	}
	return fmt.Sprintf("terms: %d, examples: %d", terms, len(b.examples))
}
