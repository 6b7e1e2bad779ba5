package statement

import (
	"strconv"
	"strings"
)

// Table is a SELECT with ASK('…') in the place of one or more tables.
type Table struct {
	Questions []string
	calls     []call
	text      string
}

type call struct {
	start, end int
	hasAlias   bool
}

// level is the state within one pair of parentheses.
type level struct {
	inSelect bool // so that the FROM of EXTRACT and TRIM does not count
	inFrom   bool
}

var (
	afterFrom = []string{"WHERE", "GROUP", "HAVING", "ORDER", "LIMIT", "WINDOW", "UNION", "EXCEPT", "INTERSECT", "INTO", "FETCH", "OFFSET"}
	afterName = []string{"JOIN", "INNER", "CROSS", "LEFT", "RIGHT", "NATURAL", "STRAIGHT_JOIN", "ON", "USING", "FOR", "LOCK"}
)

// table finds the calls of ASK that stand where a table may. Anywhere else, ask(…) is somebody's stored function.
func (l *lexer) table() (Statement, error) {
	var found Table
	var here level
	outer := make([]level, 0, 32)
	var previous token
	atTable := false
	for t := l.next(); t.kind != endOfText; previous, t = t, l.next() {
		wasAtTable := atTable
		atTable = false
		switch {
		case l.is(t, ";"):
			if len(found.calls) > 0 && !l.atEnd() {
				return nil, errNotAlone
			}
			l.at = len(l.text)
		case l.is(t, "("):
			outer = append(outer, here)
			here, atTable = level{inFrom: wasAtTable}, wasAtTable
		case l.is(t, ")") && len(outer) > 0:
			here, outer = outer[len(outer)-1], outer[:len(outer)-1]
		case l.is(t, ","):
			atTable = here.inFrom
		case t.kind != word, l.is(previous, ".", "@", "FOR"): // a name, or part of an index hint
		case l.is(t, "SELECT"):
			here = level{inSelect: true}
		case l.is(t, "FROM"):
			here.inFrom, atTable = here.inSelect, here.inSelect
		case l.is(t, "JOIN", "STRAIGHT_JOIN"):
			atTable = here.inFrom
		case l.is(t, "ASK") && wasAtTable && l.accept("("):
			if err := found.add(l, t.start); err != nil {
				return nil, err
			}
		case !wasAtTable && l.is(t, afterFrom...), l.is(t, "WITH", "VALUES"):
			here.inFrom = false
		}
	}
	if len(found.calls) == 0 {
		return nil, nil
	}
	found.text = string(l.text)
	return found, nil
}

// add reads the rest of a call after its opening parenthesis.
func (t *Table) add(l *lexer, start int) error {
	if l.accept("?") {
		return errParameter
	}
	question, ok := l.acceptText()
	if !ok || !l.accept(")") {
		return syntaxError("write FROM ASK('question'), with the question as one string and each ' in it doubled")
	}
	next := l.peek()
	hasAlias := next.kind == name || next.kind == word && !l.is(next, afterFrom...) && !l.is(next, afterName...)
	t.Questions = append(t.Questions, question)
	t.calls = append(t.calls, call{start: start, end: l.at, hasAlias: hasAlias})
	return nil
}

// With returns the statement with each question's SQL in its place. Those without an alias are ask, ask_2 and so on.
func (t Table) With(answers []string, dialect Dialect) string {
	var out strings.Builder
	at, unnamed := 0, 0
	for i, call := range t.calls {
		out.WriteString(t.text[at:call.start] + "(" + keepingOrder(answers[i], dialect) + ")")
		if !call.hasAlias {
			out.WriteString(" AS ask")
			if unnamed++; unnamed > 1 {
				out.WriteString("_" + strconv.Itoa(unnamed))
			}
			out.WriteByte(' ')
		}
		at = call.end
	}
	return out.String() + t.text[at:]
}

// keepingOrder gives an ordered SELECT a LIMIT, without which servers may drop the ORDER BY of a derived table.
func keepingOrder(sql string, dialect Dialect) string {
	l := lexer{Dialect: dialect, text: []byte(sql)}
	depth, end, ordered, limited := 0, 0, false, false
	var previous token
	for t := l.next(); t.kind != endOfText && !l.is(t, ";"); previous, t = t, l.next() {
		switch {
		case t.kind == word && l.is(previous, "."): // a name
		case l.is(t, "("):
			depth++
		case l.is(t, ")"):
			depth--
		case depth == 0 && l.is(t, "ORDER"):
			ordered = true
		case depth == 0 && l.is(t, "LIMIT", "FETCH"):
			limited = true
		}
		end = t.end
	}
	if ordered && !limited {
		return sql[:end] + " LIMIT 18446744073709551615"
	}
	return sql[:end]
}
