package questions

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"

	"askproxy/translate/link/period"
)

// spellings lists what each field may be called, best first. The others are those of Spider and BIRD.
var spellings = map[string][]string{
	"question": {"question", "questions"},
	"sql":      {"sql", "query", "referencesql", "goldsql", "expectedsql"},
	"alt_sql":  {"altsql"},
	"category": {"category", "hardness", "difficulty"},
	"db":       {"db", "database", "dbid"},
	"today":    {"today"},
}

// declineWord stands in place of SQL for a question that must be declined.
const declineWord = "decline"

// record is an entry in either format: the values that are not blank, by key.
type record struct {
	line   int
	values map[string][]string
}

// key keeps only a name's letters, so that "Alt SQL 2" and "alt_sql" are one field.
func key(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

func (r record) add(name, value string) {
	if value = strings.TrimSpace(value); value != "" {
		r.values[key(name)] = append(r.values[key(name)], value)
	}
}

func (r record) field(name string) []string {
	for _, spelling := range spellings[name] {
		if values := r.values[spelling]; values != nil {
			return values
		}
	}
	return nil
}

func (r record) question() (Question, error) {
	q := Question{Line: r.line}
	for _, f := range []struct {
		name string
		to   *string
	}{{"question", &q.Text}, {"sql", &q.SQL}, {"category", &q.Category}, {"db", &q.DB}, {"today", &q.Today}} {
		values := r.field(f.name)
		if len(values) > 1 {
			return q, fmt.Errorf("%s has %d values; only alt_sql may have several", f.name, len(values))
		}
		*f.to = strings.Join(values, "")
	}
	for _, sql := range r.field("alt_sql") {
		q.AltSQL = append(q.AltSQL, statement(sql))
	}
	if q.Text == "" {
		return q, errors.New("the question is missing")
	}
	if q.SQL = statement(q.SQL); strings.EqualFold(q.SQL, declineWord) {
		q.SQL = ""
	} else if name := r.strayQuery(); q.SQL == "" && name != "" {
		return q, fmt.Errorf("sql is missing, but %q holds a query; name that field sql", name)
	}
	var err error
	q.Today, err = isoDate(q.Today)
	return q, err
}

// statement drops the semicolon that people end a query with.
func statement(sql string) string {
	return strings.TrimRightFunc(sql, func(r rune) bool { return r == ';' || unicode.IsSpace(r) })
}

// strayQuery names a field that looks like SQL. Without it, a misnamed field would mean "must be declined".
func (r record) strayQuery() string {
	for _, name := range slices.Sorted(maps.Keys(r.values)) {
		first := strings.ToLower(strings.Fields(r.values[name][0])[0])
		if (first == "select" || first == "with") && !slices.Contains(spellings["question"], name) {
			return name
		}
	}
	return ""
}

// isoDate reads a day however a spreadsheet has rewritten it.
func isoDate(text string) (string, error) {
	if text == "" {
		return "", nil
	}
	if found := period.Find(text); len(found) == 1 {
		m := found[0]
		if m.Ambiguous != "" {
			return "", fmt.Errorf("today: %s", m.Ambiguous)
		}
		from, to := m.Period.Span(time.Time{})
		if fixed := strings.HasPrefix(m.Period.From(), "'"); fixed && to.Sub(from) <= 24*time.Hour {
			return from.Format(time.DateOnly), nil
		}
	}
	return "", fmt.Errorf("today is %q; write it as YYYY-MM-DD", text)
}
