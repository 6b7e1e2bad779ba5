// Package statement recognises the proxy's own statements in what a client sends.
// It works on the client's bytes, and the strings that it returns are still in the client's character set.
package statement

import (
	"bytes"
	"strconv"

	"github.com/go-mysql-org/go-mysql/mysql"

	"askproxy/schema"
)

// Statement is one of Ask, Table, Set, Show, Teach and Unteach.
type Statement interface{ own() }

// Ask is a question on its own.
type Ask struct {
	Question string
	Explain  bool
	// Prefix is MariaDB's "SET STATEMENT … FOR", which its drivers put in front for a row or time limit.
	Prefix string
}

// Show is SHOW ASK with its subject in upper case: HISTORY, STATUS, TERMS or EXAMPLES.
type Show string

// Teach is CREATE ASK.
type Teach struct {
	Example, Replace bool
	Phrase, SQL      string
}

// Unteach is DROP ASK.
type Unteach struct {
	Example bool
	Phrase  string
}

func (Ask) own()     {}
func (Table) own()   {}
func (Set) own()     {}
func (Show) own()    {}
func (Teach) own()   {}
func (Unteach) own() {}

// Parse returns nil and no error for a statement that is the backend's. Its errors are *schema.Error.
func Parse(text []byte, dialect Dialect) (Statement, error) {
	l := lexer{Dialect: dialect, text: text}
	prefix := l.skipPreamble()
	switch {
	case l.acceptAsk():
		return l.ask(prefix, false)
	case l.accept("EXPLAIN"):
		// With nothing after it, or a dot, "ask" is the name of a table or a database to describe.
		if l.acceptAsk() && !l.atEnd() && !l.is(l.peek(), ".") {
			return l.ask(prefix, true)
		}
	case l.accept("SHOW", "ASK"):
		return l.show()
	case l.accept("CREATE", "ASK"):
		return l.teach(false)
	case l.accept("CREATE", "OR", "REPLACE", "ASK"):
		return l.teach(true)
	case l.accept("DROP", "ASK"):
		return l.unteach()
	case l.accept("SET"):
		return l.set()
	case l.is(l.peek(), "SELECT", "WITH", "("):
		return l.table()
	}
	return nil, nil
}

// skipPreamble passes a byte order mark, and passes and returns a SET STATEMENT … FOR.
func (l *lexer) skipPreamble() []byte {
	l.text = bytes.TrimPrefix(l.text, []byte("\ufeff"))
	ahead := *l
	if !ahead.accept("SET", "STATEMENT") {
		return nil
	}
	for t := ahead.next(); t.kind != endOfText && !l.is(t, ";"); t = ahead.next() {
		if l.is(t, "FOR") {
			l.at = t.end
			return l.text[:l.at]
		}
	}
	return nil
}

func (l *lexer) show() (Statement, error) {
	for _, subject := range []string{"HISTORY", "STATUS", "TERMS", "EXAMPLES"} {
		if l.accept(subject) {
			return Show(subject), l.finish("SHOW ASK " + subject + " takes nothing after it")
		}
	}
	return nil, syntaxError("SHOW ASK takes HISTORY, STATUS, TERMS or EXAMPLES")
}

func (l *lexer) teach(replace bool) (Statement, error) {
	example, phrase, ok := l.lesson()
	if !ok || !l.accept("AS") || l.atEnd() {
		return nil, syntaxError("write CREATE [OR REPLACE] ASK TERM 'word' AS expression, " +
			"or CREATE [OR REPLACE] ASK EXAMPLE 'question' AS SELECT ...")
	}
	start, end := l.peek().start, 0
	for t := l.peek(); t.kind != endOfText && !l.is(t, ";"); t = l.peek() {
		l.at, end = t.end, t.end
	}
	if !l.atEnd() {
		return nil, errNotAlone
	}
	return Teach{Example: example, Replace: replace, Phrase: phrase, SQL: string(l.text[start:end])}, nil
}

func (l *lexer) unteach() (Statement, error) {
	const usage = "write DROP ASK TERM 'word' or DROP ASK EXAMPLE 'question'"
	example, phrase, ok := l.lesson()
	if !ok {
		return nil, syntaxError(usage)
	}
	return Unteach{Example: example, Phrase: phrase}, l.finish(usage)
}

func (l *lexer) lesson() (example bool, phrase string, ok bool) {
	if example = l.accept("EXAMPLE"); example || l.accept("TERM") {
		phrase, ok = l.acceptText()
	}
	return example, phrase, ok
}

// finish checks that the statement ends here.
func (l *lexer) finish(usage string) error {
	switch {
	case l.atEnd():
		return nil
	case l.accept(";"):
		return errNotAlone
	}
	return syntaxError(usage)
}

func (l *lexer) acceptNumber() (uint32, bool) {
	t := l.peek()
	n, err := strconv.ParseUint(l.source(t), 10, 32)
	if err == nil {
		l.at = t.end
	}
	return uint32(n), err == nil
}

var (
	errNotAlone = &schema.Error{Code: mysql.ER_NOT_SUPPORTED_YET, State: "42000",
		Message: "an ASK statement cannot share a request with other statements; send it on its own"}
	errParameter = &schema.Error{Code: mysql.ER_NOT_SUPPORTED_YET, State: "42000",
		Message: "a question cannot be a parameter, because it decides the columns; put it in the statement, in quotes"}
)

func syntaxError(usage string) error {
	return &schema.Error{Code: mysql.ER_PARSE_ERROR, State: "42000", Message: "You have an error in your ASK syntax; " + usage}
}
