package statement

import (
	"bytes"
	"math"
	"slices"
	"unicode/utf8"

	"askproxy/proxy/charset"
)

// Class is what the relay must know of a statement before it lets it pass.
type Class uint8

// The classes of statements.
const (
	Other          Class = iota // may change the session
	Select                      // one SELECT, which leaves the database, account and settings alone
	Savepoint                   // SAVEPOINT
	EndTransaction              // COMMIT, or a ROLLBACK that is not to a savepoint
	MaybeKill                   // see ParseKill
	MaybeWarnings               // see ParseWarnings
	MaybeOwn                    // the proxy's own in some Dialect; see Parse
)

// Classify is on the path of every statement. It needs no Dialect, and does not allocate for ordinary SQL.
func Classify(text []byte) Class {
	l := lexer{text: text}
	l.skipPreamble()
	if l.acceptAsk() {
		return MaybeOwn
	}
	first := l.next()
	isSelect := l.is(first, "SELECT", "WITH", "(")
	if (isSelect || l.is(first, "SET", "SHOW", "EXPLAIN", "CREATE", "DROP")) && mentionsAsk(text) && isOwnInSomeDialect(text) {
		return MaybeOwn
	}
	switch {
	case isSelect && bytes.IndexByte(bytes.TrimRight(text, "; \t\r\n"), ';') < 0:
		return Select
	case l.is(first, "SAVEPOINT"):
		return Savepoint
	case l.is(first, "COMMIT"), l.is(first, "ROLLBACK") && !l.accept("TO") && !l.accept("WORK", "TO"):
		return EndTransaction
	case l.is(first, "KILL"):
		return MaybeKill
	case l.is(first, "SHOW") && l.is(l.next(), "WARNINGS", "ERRORS", "COUNT"):
		return MaybeWarnings
	}
	return Other
}

// mentionsAsk reports whether a word starts with "ask". It is far cheaper than lexing.
func mentionsAsk(text []byte) bool {
	for i := 3; i < len(text); i++ {
		if text[i]|0x20 == 'k' && hasPrefixFold(text[i-2:], "AS") && !isWordByte(text[i-3]) {
			return true
		}
	}
	return false
}

var (
	quotings  = [...]Dialect{{}, {NoBackslashEscapes: true}, {ANSIQuotes: true}}
	leadBytes = [...]func(byte) bool{nil, charset.Named("gbk").IsLeadByte, charset.Named("sjis").IsLeadByte}
)

// isOwnInSomeDialect tries only the dialects that can disagree on where the tokens of this text are.
func isOwnInSomeDialect(text []byte) bool {
	dialects, leads := quotings[:], leadBytes[:]
	if bytes.IndexByte(text, '\\') < 0 {
		dialects = dialects[:1]
	}
	if !slices.ContainsFunc(text, func(b byte) bool { return b >= utf8.RuneSelf }) {
		leads = leads[:1]
	}
	for _, dialect := range dialects {
		for _, dialect.IsLeadByte = range leads {
			if parsed, err := Parse(text, dialect); parsed != nil || err != nil {
				return true
			}
		}
	}
	return false
}

// ParseKill returns the connection that a KILL names by its number.
func ParseKill(text []byte) (id uint32, ok bool) {
	l := lexer{text: text}
	if !l.accept("KILL") {
		return 0, false
	}
	for l.is(l.peek(), "HARD", "SOFT", "QUERY", "CONNECTION") {
		l.next()
	}
	id, ok = l.acceptNumber()
	return id, ok && l.atEnd()
}

// Warnings is SHOW WARNINGS or one of its relatives.
type Warnings struct {
	ErrorsOnly, Count bool
	Offset, Limit     uint32
}

// ParseWarnings reads SHOW [COUNT(*)] WARNINGS or ERRORS, with its LIMIT.
func ParseWarnings(text []byte) (w Warnings, ok bool) {
	l := lexer{text: text}
	l.skipPreamble()
	ok = l.accept("SHOW")
	w.Count = l.accept("COUNT", "(", "*", ")")
	w.ErrorsOnly = l.accept("ERRORS")
	w.Limit = math.MaxUint32
	ok = ok && (w.ErrorsOnly || l.accept("WARNINGS"))
	if ok && !w.Count && l.accept("LIMIT") {
		w.Limit, ok = l.acceptNumber()
		if ok && l.accept(",") {
			w.Offset = w.Limit
			w.Limit, ok = l.acceptNumber()
		} else if ok && l.accept("OFFSET") {
			w.Offset, ok = l.acceptNumber()
		}
	}
	return w, ok && l.atEnd()
}
