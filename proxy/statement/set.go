package statement

import (
	"strings"

	"github.com/go-mysql-org/go-mysql/mysql"

	"askproxy/schema"
)

// The proxy's own variables.
const (
	MinConfidence = "ask_min_confidence"
	TimeoutMS     = "ask_timeout_ms"
)

// Set is a SET that assigns at least one of the proxy's variables.
type Set struct {
	Assignments []Assignment
	// Rest is a SET of the other variables, if any: drivers put all the settings of a connection string in one.
	Rest string
}

// Assignment is a variable and the unquoted text of its value.
type Assignment struct {
	Name, Value string
}

func (l *lexer) set() (Statement, error) {
	var set Set
	var others []string
	for more := true; more; more = l.accept(",") {
		start := l.at
		variable, isGlobal := l.acceptVariable()
		if variable == "" {
			l.at = start
			others = append(others, l.expression())
			continue
		}
		if isGlobal {
			return nil, &schema.Error{Code: mysql.ER_LOCAL_VARIABLE, State: "HY000",
				Message: "Variable '" + variable + "' is a SESSION variable; its default is set when askproxy starts"}
		}
		value := l.expression()
		if inner := (lexer{Dialect: l.Dialect, text: []byte(value)}); inner.peek().end == len(value) {
			if text, ok := inner.acceptText(); ok {
				value = text
			}
		}
		set.Assignments = append(set.Assignments, Assignment{Name: variable, Value: value})
	}
	if len(set.Assignments) == 0 {
		return nil, nil
	}
	if !l.atEnd() {
		return nil, errNotAlone
	}
	if len(others) > 0 {
		set.Rest = "SET " + strings.Join(others, ", ")
	}
	return set, nil
}

// acceptVariable passes one of the proxy's variables with its scope and the equals sign. Otherwise it returns "".
func (l *lexer) acceptVariable() (variable string, isGlobal bool) {
	l.accept("@", "@")
	if scope := l.peek(); l.is(scope, "SESSION", "LOCAL", "GLOBAL", "PERSIST", "PERSIST_ONLY") {
		isGlobal = !l.is(l.next(), "SESSION", "LOCAL")
		l.accept(".")
	}
	variable = strings.ToLower(strings.Trim(l.source(l.next()), "`"))
	if (variable == MinConfidence || variable == TimeoutMS) && (l.accept("=") || l.accept(":", "=")) {
		return variable, isGlobal
	}
	return "", false
}

// expression passes and returns the text up to the next comma outside parentheses, or the statement's end.
func (l *lexer) expression() string {
	l.skipBlanks()
	start, depth := l.at, 0
	for t := l.peek(); t.kind != endOfText && !l.is(t, ";") && (depth > 0 || !l.is(t, ",")); t = l.peek() {
		if l.is(t, "(") {
			depth++
		} else if l.is(t, ")") {
			depth--
		}
		l.at = t.end
	}
	return string(l.text[start:l.at])
}
