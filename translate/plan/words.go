// Package plan is the language that the built-in model writes: its grammar, its conversion from SQL, and its
// rendering as SQL and as English. docs/plan-language.md describes the words.
package plan

import "askproxy/schema"

// Word is a word of the plan language. In the templates, {0} and {1} stand for its arguments.
type Word struct {
	Name string
	ID   int // its place in Words

	class class
	args  []Slot
	rank  int // of a clause: clauses stand in this order
	kind  schema.Kind

	sql     string
	english string
	column  string // the name of a result column
	order   string // what a value sorts by, if not itself
	pattern string // what a test passes to LIKE
	call    string // the SQL function or operator that converts to this word

	// Of a word that is made for a taught term, and is not in the language.
	formula *schema.Formula
	term    *schema.Column
}

type class uint8

const (
	refusal   class = iota // stands instead of a query
	wrapper                // stands before a query
	clause                 // a part of a query
	ending                 // the last part of a query
	constant               // a value that the question implies
	scalar                 // a value made of other values
	bucket                 // a scalar that places a date in time
	aggregate              // a value made of a group's rows
	measure                // a value made of an aggregate
	special                // a value that changes where its argument is read
	test                   // a condition, written after its first argument
	predicate              // a condition, written before its arguments
)

// sameKind marks a word whose value is of the kind of its first argument.
const sameKind schema.Kind = 255

var (
	oneValue, twoValues = []Slot{Value}, []Slot{Operand, Operand}
	oneDate, twoDates   = []Slot{Date}, []Slot{Date, Date}
	compared, searched  = []Slot{Value, Operand}, []Slot{Value, Span}
)

// Words is the whole vocabulary. The model's weights know a word by its place, so new words go at the end.
var Words = numbered([]*Word{
	{Name: "WRITE", class: refusal},
	{Name: "OFF_TOPIC", class: refusal},
	{Name: "MISSING", class: refusal, args: []Slot{Span}},
	{Name: "FOLLOW_UP", class: refusal},
	{Name: "COUNT_ROWS", class: wrapper, args: []Slot{Query}},

	{Name: "DISTINCT", class: clause, rank: 1},
	{Name: "SELECT", class: clause, rank: 2, args: []Slot{Output}},
	{Name: "WHERE", class: clause, rank: 3, args: []Slot{Condition}},
	{Name: "OR", class: clause, rank: 3, args: []Slot{Condition}},
	{Name: "GROUP", class: clause, rank: 4, args: []Slot{Key}},
	{Name: "ASC", class: clause, rank: 5, args: oneValue, english: "lowest {0} first"},
	{Name: "DESC", class: clause, rank: 5, args: oneValue, english: "highest {0} first"},
	{Name: "LIMIT", class: clause, rank: 6, args: []Slot{Count}},
	{Name: "PER", class: clause, rank: 7, args: []Slot{Key}},
	{Name: "EVERY", class: clause, rank: 8, args: []Slot{Table}},
	{Name: "FROM", class: clause, rank: 9, args: []Slot{Table}},
	{Name: "ON", class: clause, rank: 10, args: []Slot{Column, Column}},
	{Name: "END", class: ending, rank: 11},
	{Name: "UNION", class: ending, rank: 11, args: []Slot{Query}, english: "together with"},
	{Name: "INTERSECT", class: ending, rank: 11, args: []Slot{Query}, english: "that are also among"},
	{Name: "EXCEPT", class: ending, rank: 11, args: []Slot{Query}, english: "except"},

	{Name: "ZERO", class: constant, kind: schema.Integer, sql: "0", english: "0"},
	{Name: "ONE", class: constant, kind: schema.Integer, sql: "1", english: "1"},
	{Name: "HUNDRED", class: constant, kind: schema.Integer, sql: "100", english: "100"},
	{Name: "TODAY", class: constant, kind: schema.Date, sql: "CURDATE()", english: "today", column: "today"},

	{Name: "COUNT", class: aggregate, args: oneValue, kind: schema.Integer, sql: "COUNT({0})", english: "number of {0}", column: "{0}_count"},
	{Name: "COUNT_DISTINCT", class: aggregate, args: oneValue, kind: schema.Integer, sql: "COUNT(DISTINCT {0})", english: "number of different {0}", column: "distinct_{0}_count"},
	{Name: "SUM", class: aggregate, args: oneValue, kind: schema.Decimal, sql: "SUM({0})", english: "sum of {0}", column: "total_{0}", call: "sum"},
	{Name: "AVG", class: aggregate, args: oneValue, kind: schema.Decimal, sql: "AVG({0})", english: "average of {0}", column: "average_{0}", call: "avg"},
	{Name: "MIN", class: aggregate, args: oneValue, kind: sameKind, sql: "MIN({0})", english: "least {0}", column: "min_{0}", call: "min"},
	{Name: "MAX", class: aggregate, args: oneValue, kind: sameKind, sql: "MAX({0})", english: "greatest {0}", column: "max_{0}", call: "max"},
	{Name: "LIST", class: aggregate, args: oneValue, kind: schema.Text, sql: "GROUP_CONCAT(DISTINCT {0} ORDER BY {0} SEPARATOR ', ')", english: "list of {0}", column: "{0}_list", call: "group_concat"},

	{Name: "FILTERED", class: measure, args: []Slot{Aggregate, Condition}, kind: sameKind, sql: "{1}", english: "{0} where {1}", column: "{0}_{1}"},
	{Name: "PERCENT", class: measure, args: []Slot{Aggregate, Condition}, kind: schema.Decimal, sql: "(100 * {1} / {0})", english: "percentage of the {0} where {1}", column: "percent_{1}"},
	{Name: "SHARE", class: measure, args: []Slot{Aggregate}, kind: schema.Decimal, sql: "(100 * {0} / SUM({0}) OVER ())", english: "percentage share of the {0}", column: "percent_of_{0}"},
	{Name: "RUNNING", class: measure, args: []Slot{Aggregate}, kind: schema.Decimal, sql: "SUM({0}) OVER ({1})", english: "running {0}", column: "running_{0}"},
	{Name: "CHANGE", class: measure, args: []Slot{Aggregate}, kind: schema.Decimal, sql: "({0} - LAG({0}) OVER ({1}))", english: "change in the {0}", column: "change_in_{0}"},

	{Name: "+", class: scalar, args: twoValues, kind: schema.Decimal, sql: "({0} + {1})", english: "({0} plus {1})", column: "{0}_plus_{1}", call: "plus"},
	{Name: "-", class: scalar, args: twoValues, kind: schema.Decimal, sql: "({0} - {1})", english: "({0} minus {1})", column: "{0}_minus_{1}", call: "minus"},
	{Name: "*", class: scalar, args: twoValues, kind: schema.Decimal, sql: "({0} * {1})", english: "({0} times {1})", column: "{0}_times_{1}", call: "mul"},
	{Name: "/", class: scalar, args: twoValues, kind: schema.Decimal, sql: "({0} / {1})", english: "({0} divided by {1})", column: "{0}_per_{1}", call: "div"},
	{Name: "GROWTH", class: scalar, args: twoValues, kind: schema.Decimal, sql: "(100 * ({0} - {1}) / {1})", english: "percentage change from ({1}) to ({0})", column: "percent_change"},
	{Name: "ABS", class: scalar, args: oneValue, kind: schema.Decimal, sql: "ABS({0})", english: "size of {0}", column: "absolute_{0}", call: "abs"},
	{Name: "LENGTH", class: scalar, args: oneValue, kind: schema.Integer, sql: "CHAR_LENGTH({0})", english: "length of {0}", column: "{0}_length", call: "length"},

	{Name: "YEAR", class: bucket, args: oneDate, kind: schema.Year, sql: "YEAR({0})", english: "year of {0}", column: "year", call: "year"},
	{Name: "QUARTER", class: bucket, args: oneDate, sql: "CONCAT(YEAR({0}), '-Q', QUARTER({0}))", english: "quarter of {0}", column: "quarter", call: "quarter"},
	{Name: "MONTH", class: bucket, args: oneDate, sql: "DATE_FORMAT({0}, '%Y-%m')", english: "month of {0}", column: "month", call: "month"},
	{Name: "WEEK", class: bucket, args: oneDate, kind: schema.Date, sql: "(DATE({0}) - INTERVAL WEEKDAY({0}) DAY)", english: "week of {0}", column: "week", call: "week"},
	{Name: "DAY", class: bucket, args: oneDate, kind: schema.Date, sql: "DATE({0})", english: "day of {0}", column: "day", call: "date"},
	{Name: "MONTH_NAME", class: bucket, args: oneDate, sql: "MONTHNAME({0})", order: "MONTH({0})", english: "month of the year of {0}", column: "month", call: "monthname"},
	{Name: "WEEKDAY", class: bucket, args: oneDate, sql: "DAYNAME({0})", order: "WEEKDAY({0})", english: "weekday of {0}", column: "weekday", call: "dayname"},
	{Name: "HOUR", class: bucket, args: oneDate, kind: schema.Integer, sql: "HOUR({0})", english: "hour of {0}", column: "hour", call: "hour"},

	{Name: "YEARS", class: scalar, args: twoDates, kind: schema.Integer, sql: "TIMESTAMPDIFF(YEAR, {0}, {1})", english: "years from {0} to {1}", column: "years"},
	{Name: "MONTHS", class: scalar, args: twoDates, kind: schema.Integer, sql: "TIMESTAMPDIFF(MONTH, {0}, {1})", english: "months from {0} to {1}", column: "months"},
	{Name: "DAYS", class: scalar, args: twoDates, kind: schema.Integer, sql: "DATEDIFF({1}, {0})", english: "days from {0} to {1}", column: "days"},
	{Name: "HOURS", class: scalar, args: twoDates, kind: schema.Decimal, sql: "(TIMESTAMPDIFF(SECOND, {0}, {1}) / 3600)", english: "hours from {0} to {1}", column: "hours"},
	{Name: "MINUTES", class: scalar, args: twoDates, kind: schema.Decimal, sql: "(TIMESTAMPDIFF(SECOND, {0}, {1}) / 60)", english: "minutes from {0} to {1}", column: "minutes"},

	{Name: "ALL", class: special, args: []Slot{Table}},
	{Name: "VIA", class: special, args: []Slot{Column, Item}},
	{Name: "SUB", class: special, args: []Slot{Query}},

	{Name: "=", class: test, args: compared, sql: "{0} = {1}", english: "{0} is {1}", column: "{1}", call: "eq"},
	{Name: "<>", class: test, args: compared, sql: "{0} <> {1}", english: "{0} is not {1}", column: "not_{1}", call: "ne"},
	{Name: "<", class: test, args: compared, sql: "{0} < {1}", english: "{0} is below {1}", column: "below_{1}", call: "lt"},
	{Name: "<=", class: test, args: compared, sql: "{0} <= {1}", english: "{0} is at most {1}", column: "up_to_{1}", call: "le"},
	{Name: ">", class: test, args: compared, sql: "{0} > {1}", english: "{0} is above {1}", column: "above_{1}", call: "gt"},
	{Name: ">=", class: test, args: compared, sql: "{0} >= {1}", english: "{0} is at least {1}", column: "from_{1}", call: "ge"},
	{Name: "BETWEEN", class: test, args: []Slot{Value, Operand, Operand}},
	{Name: "CONTAINS", class: test, args: searched, sql: "{0} LIKE {1}", pattern: "%{0}%", english: "{0} contains {1}", column: "with_{1}"},
	{Name: "NOT_CONTAINS", class: test, args: searched, sql: "{0} NOT LIKE {1}", pattern: "%{0}%", english: "{0} does not contain {1}", column: "without_{1}"},
	{Name: "STARTS", class: test, args: searched, sql: "{0} LIKE {1}", pattern: "{0}%", english: "{0} starts with {1}", column: "starting_{1}"},
	{Name: "ENDS", class: test, args: searched, sql: "{0} LIKE {1}", pattern: "%{0}", english: "{0} ends with {1}", column: "ending_{1}"},
	{Name: "NULL", class: test, args: oneValue, sql: "{0} IS NULL", english: "{0} is missing", column: "without_{0}"},
	{Name: "NOT_NULL", class: test, args: oneValue, sql: "{0} IS NOT NULL", english: "{0} is present", column: "with_{0}"},
	{Name: "TRUE", class: test, args: oneValue, sql: "{0} <> 0", english: "{0} is true", column: "{0}"},
	{Name: "FALSE", class: test, args: oneValue, sql: "{0} = 0", english: "{0} is false", column: "not_{0}"},
	{Name: "IN", class: test, args: []Slot{Value, Query}, sql: "{0} IN {1}", english: "{0} is among {1}", column: "matching"},
	{Name: "NOT_IN", class: test, args: []Slot{Value, Query}, sql: "{0} NOT IN {1}", english: "{0} is not among {1}", column: "not_matching"},

	{Name: "SOME", class: predicate, args: []Slot{Table, Related}, sql: "EXISTS ({0})", english: "there are {0}", column: "with_{0}"},
	{Name: "NO", class: predicate, args: []Slot{Table, Related}, sql: "NOT EXISTS ({0})", english: "there are no {0}", column: "without_{0}"},
	{Name: "BOTH", class: predicate, args: []Slot{Condition, Condition}, sql: "({0} AND {1})", english: "{0} and {1}", column: "{0}_{1}"},
})

var byName = map[string]*Word{}

func numbered(words []*Word) []*Word {
	for i, word := range words {
		word.ID, byName[word.Name] = i, word
	}
	return words
}

// Refusal reports whether the word stands instead of a query.
func (w *Word) Refusal() bool { return w != nil && w.class == refusal }
