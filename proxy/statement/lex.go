package statement

import "bytes"

// Dialect is what of a connection's state decides where its strings and names end.
type Dialect struct {
	NoBackslashEscapes bool
	ANSIQuotes         bool
	// IsLeadByte is set for character sets in which a character's second byte can look like a backslash or a backtick.
	IsLeadByte func(byte) bool
}

type tokenKind uint8

const (
	endOfText tokenKind = iota
	word                // a keyword, a bare name or digits
	quoted              // a string
	name                // a quoted name
	symbol              // one other character, an executable comment, or a quote that never closes with all after it
)

type token struct {
	kind       tokenKind
	start, end int
}

// lexer splits SQL into tokens, without allocating. A copy of it is a bookmark.
type lexer struct {
	Dialect
	text []byte
	at   int
}

func (l *lexer) next() token {
	l.skipBlanks()
	t := token{kind: symbol, start: l.at}
	rest := l.text[l.at:]
	switch {
	case len(rest) == 0:
		t.kind = endOfText
	case isWordByte(rest[0]):
		for t.kind = word; l.at < len(l.text) && isWordByte(l.text[l.at]); {
			l.at += l.width(l.at)
		}
	case rest[0] == '\'' || rest[0] == '"' || rest[0] == '`':
		t.kind = l.skipQuoted()
	case bytes.HasPrefix(rest, []byte("/*")):
		l.skipPast(2, "*/")
	default:
		l.at++
	}
	t.end = l.at
	return t
}

func (l *lexer) peek() token {
	ahead := *l
	return ahead.next()
}

// skipBlanks passes white space and the comments that no server executes.
func (l *lexer) skipBlanks() {
	for l.at < len(l.text) {
		switch rest := l.text[l.at:]; {
		case isSpace(rest[0]):
			l.at++
		case rest[0] == '#', bytes.HasPrefix(rest, []byte("--")) && (len(rest) == 2 || rest[2] <= ' '):
			l.skipPast(1, "\n")
		case bytes.HasPrefix(rest, []byte("/*")) && !bytes.HasPrefix(rest[2:], []byte("!")) && !bytes.HasPrefix(rest[2:], []byte("M!")):
			l.skipPast(2, "*/")
		default:
			return
		}
	}
}

func (l *lexer) skipPast(opening int, closing string) {
	_, after, _ := bytes.Cut(l.text[l.at+opening:], []byte(closing))
	l.at = len(l.text) - len(after)
}

func (l *lexer) skipQuoted() tokenKind {
	quote, kind := l.text[l.at], quoted
	if quote == '`' || quote == '"' && l.ANSIQuotes {
		kind = name
	}
	for l.at++; l.at < len(l.text); l.at += l.width(l.at) {
		switch c, hasNext := l.text[l.at], l.at+1 < len(l.text); {
		case c == '\\' && kind == quoted && !l.NoBackslashEscapes && hasNext, c == quote && hasNext && l.text[l.at+1] == quote:
			l.at++
		case c == quote:
			l.at++
			return kind
		}
	}
	return symbol
}

// width returns how many bytes at i must be passed together.
func (l *lexer) width(i int) int {
	const firstTrailByte = 0x40 // but for GB18030's digits, which may as well stand alone
	if l.IsLeadByte != nil && l.IsLeadByte(l.text[i]) && i+1 < len(l.text) && l.text[i+1] >= firstTrailByte {
		return 2
	}
	return 1
}

// is reports whether t is one of the given upper-case words or symbols.
func (l *lexer) is(t token, choices ...string) bool {
	for _, choice := range choices {
		if t.end-t.start == len(choice) && hasPrefixFold(l.text[t.start:], choice) {
			return true
		}
	}
	return false
}

// accept passes the given words or symbols if they all come next, and otherwise passes nothing.
func (l *lexer) accept(sequence ...string) bool {
	ahead := *l
	for _, want := range sequence {
		if !ahead.is(ahead.next(), want) {
			return false
		}
	}
	l.at = ahead.at
	return true
}

// atEnd reports whether only semicolons, blanks and comments are left.
func (l *lexer) atEnd() bool {
	ahead := *l
	t := ahead.next()
	for ahead.is(t, ";") {
		t = ahead.next()
	}
	return t.kind == endOfText
}

func (l *lexer) source(t token) string { return string(l.text[t.start:t.end]) }

// acceptText passes a string and returns its value. Double quotes count under ANSI_QUOTES too, as no name is expected.
func (l *lexer) acceptText() (string, bool) {
	t := l.peek()
	if t.kind != quoted && (t.kind != name || l.text[t.start] != '"') {
		return "", false
	}
	return l.unquote(l.next()), true
}

// unquote returns what a string or a quoted name holds.
func (l *lexer) unquote(t token) string {
	var value []byte
	for i := t.start + 1; i < t.end-1; {
		width := l.width(i)
		switch c := l.text[i]; {
		case c == l.text[t.start]:
			value, width = append(value, c), 2
		case c == '\\' && t.kind == quoted && !l.NoBackslashEscapes:
			width += l.width(i + 1)
			value = append(value, unescape(l.text[i:i+width])...)
		default:
			value = append(value, l.text[i:i+width]...)
		}
		i += width
	}
	return string(value)
}

func unescape(sequence []byte) []byte {
	if i := bytes.IndexByte([]byte("0bnrtZ"), sequence[1]); i >= 0 {
		return []byte{"\x00\b\n\r\t\x1a"[i]}
	}
	if sequence[1] == '%' || sequence[1] == '_' {
		return sequence
	}
	return sequence[1:]
}

func isSpace(c byte) bool { return c == ' ' || '\t' <= c && c <= '\r' }

func isWordByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '_' || c == '$' || c >= 0x80
}

// hasPrefixFold compares ASCII letters only, as the servers do for keywords.
func hasPrefixFold(text []byte, upper string) bool {
	if len(text) < len(upper) {
		return false
	}
	for i := range len(upper) {
		c := text[i]
		if 'a' <= c && c <= 'z' {
			c -= 'a' - 'A'
		}
		if c != upper[i] {
			return false
		}
	}
	return true
}
