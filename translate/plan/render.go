package plan

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"askproxy/schema"
	"askproxy/translate/link"
)

// Rendering is a plan as SQL and as English, with what was assumed on the way.
type Rendering struct {
	SQL     string // starts with its outermost SELECT, and has unique column names
	Reading string
	// Meaning is equal for plans that differ only in the order of their outputs or conditions.
	Meaning string

	Tables   []*schema.Table // all that the SQL reads
	Columns  []*schema.Column
	Literals []Literal
	// Detours counts the joins that only relate rows through a parent that they share.
	Detours int
	// Guessed says that two tables have several keys between them, and the plan named none.
	Guessed bool
	// Ambiguous is a message for the user if a date can be read in two ways.
	Ambiguous string
}

// Literal is a span of the question as the SQL uses it.
type Literal struct {
	Span   link.Span
	Column *schema.Column // what it was looked for in, if it is text
	Match  link.Match
}

// Render turns a plan into SQL for a connection in the given sql_mode. The grammar cannot see types across a plan,
// so some plans that it allows have no meaning; those are errors.
func Render(root *Node, q *link.Question, sqlMode string) (*Rendering, error) {
	r := &renderer{Rendering: &Rendering{}, q: q, sqlMode: sqlMode}
	if root.Word.Refusal() {
		return nil, fmt.Errorf("%s is not a query", root.Word.Name)
	}
	whole := r.statement(r.expand(root))
	if r.err != nil {
		return nil, r.err
	}
	first, size := utf8.DecodeRuneInString(whole.english)
	r.SQL, r.Meaning, r.Reading = whole.sql, whole.meaning, string(unicode.ToUpper(first))+whole.english[size:]
	return r.Rendering, nil
}

// renderer holds what the parts of one plan share. After the first failure its results are meaningless but safe to use.
type renderer struct {
	*Rendering
	q       *link.Question
	sqlMode string
	err     error
}

func (r *renderer) fail(format string, args ...any) expr {
	if r.err == nil {
		r.err = fmt.Errorf(format, args...)
	}
	return expr{}
}

// query is a rendered SELECT, or several joined by a set operation.
type query struct {
	sql, english, meaning string
	outputs               []expr
	limited               bool // ends in ORDER BY or LIMIT
	single                bool // has at most one row
}

// purpose is what a query's rows are for. It decides what a table stands for as an output.
type purpose uint8

const (
	forPeople   purpose = iota // its key and name, beside what the rows are sorted by
	forSets                    // its key and name
	forMatching                // its key
)

func (r *renderer) statement(root *Node) query {
	if counted := countedRows(root); counted != nil {
		rows := r.query(counted, forSets)
		const count = "SELECT COUNT(*) AS `count` FROM (%s) AS `counted`"
		return query{sql: fmt.Sprintf(count, rows.sql), english: "number of rows in: " + rows.english, meaning: "count " + rows.meaning}
	}
	return r.query(root, forPeople)
}

// countedRows returns the query whose rows a plan counts, or nil. Counting a table under a condition on an aggregate
// asks how many of its rows meet that condition.
func countedRows(root *Node) *Node {
	if root.is("COUNT_ROWS") {
		return root.Args[0]
	}
	outputs := root.clauses("SELECT")
	aggregated := slices.ContainsFunc(root.clauses("WHERE"), func(n *Node) bool { return n.depth() > 0 })
	count := outputs[0].is("COUNT") && outputs[0].Args[0].isTable() || outputs[0].is("COUNT_DISTINCT")
	if len(outputs) > 1 || !count || !aggregated || root.has("GROUP") || root.has("DISTINCT") {
		return nil
	}
	return &Node{Args: append([]*Node{node("SELECT", outputs[0].Args[0])}, root.Args[1:]...)}
}

func (r *renderer) query(n *Node, use purpose) query {
	end := n.Args[len(n.Args)-1]
	if end.is("END") {
		return r.selection(n, use)
	}
	use = max(use, forSets)
	whole := r.operand(n, use)
	for operator := end.Word; !end.is("END"); end = n.Args[len(n.Args)-1] {
		n = end.Args[0]
		next := r.operand(n, use)
		if end.Word != operator || !slices.EqualFunc(next.outputs, whole.outputs, alike) {
			r.fail("the sides of a set operation do not match")
		}
		whole.sql += " " + operator.Name + " " + next.sql
		whole.meaning += " " + operator.Name + " " + next.sql
		whole.english += "; " + operator.english + " " + next.english
	}
	whole.limited, whole.single = true, false
	return whole
}

// alike reports whether two values can share a column. Text that the server composes has the connection's collation,
// which it may refuse to mix with a stored column's.
func alike(a, b expr) bool {
	return a.kind != schema.Text || b.kind != schema.Text || (a.column == nil) == (b.column == nil)
}

func (r *renderer) operand(n *Node, use purpose) query {
	side := r.selection(n, use)
	if side.limited {
		side.sql = "SELECT * FROM (" + side.sql + ") AS `part`"
	}
	side.meaning = side.sql
	return side
}

// fill puts arguments into a template. They are not searched for further places.
func fill(template string, args ...string) string {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(template, "{")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		out.WriteString(args[after[0]-'0'])
		template = after[2:]
	}
}

func appendNew[T comparable](list []T, entries ...T) []T {
	for _, entry := range entries {
		if !slices.Contains(list, entry) {
			list = append(list, entry)
		}
	}
	return list
}
