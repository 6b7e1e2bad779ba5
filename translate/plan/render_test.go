package plan_test

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"askproxy/guard"
	"askproxy/internal/dbserver"
	"askproxy/schema"
	"askproxy/translate/link"
	"askproxy/translate/plan"
)

// open loads a script of testdata, and returns a connection to it in the given sql_mode.
func open(t *testing.T, script, sqlMode string) (*schema.DB, *link.Index) {
	t.Helper()
	_, pool := dbserver.Shared(t).DB(t, contents(t, filepath.Join("testdata", script)))
	conn, err := pool.Conn(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	if _, err := conn.ExecContext(t.Context(), "SET sql_mode = '"+sqlMode+"'"); err != nil {
		t.Fatal(err)
	}
	db := schema.NewDB(conn)
	session, err := db.Session(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	s, err := schema.NewCatalog(schema.Options{SampleTime: time.Minute}).Load(t.Context(), db, session)
	if err != nil {
		t.Fatal(err)
	}
	return db, link.IndexOf(s, func(string) bool { return true })
}

func contents(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func render(t *testing.T, index *link.Index, question, text string) (*plan.Rendering, error) {
	t.Helper()
	q := index.Read(question)
	root, err := plan.Parse(text, q)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return plan.Render(root, q, "")
}

// A case is a paragraph: `?` the question, `=` its plan, `>` SQL that gives the right rows and perhaps `:` the
// reading. An indented line continues the one before. Order counts where the SQL has an ORDER BY.
func TestRowsMatchReference(t *testing.T) {
	db, index := open(t, "shop.sql", "ONLY_FULL_GROUP_BY")
	files, err := filepath.Glob("testdata/render/*.txt")
	if err != nil || len(files) == 0 {
		t.Fatal("no cases: ", err)
	}
	for _, file := range files {
		for paragraph := range strings.SplitSeq(strings.TrimSpace(contents(t, file)), "\n\n") {
			c := map[byte]string{}
			for line := range strings.SplitSeq(strings.ReplaceAll(paragraph, "\n  ", " "), "\n") {
				c[line[0]] = line[2:]
			}
			t.Run(c['?'], func(t *testing.T) {
				r, err := render(t, index, c['?'], c['='])
				if err != nil {
					t.Fatal(err)
				}
				if err := guard.Check(r.SQL, ""); err != nil {
					t.Errorf("%s: %v", r.SQL, err)
				}
				if err := db.Prepare(t.Context(), r.SQL); err != nil {
					t.Errorf("%s: %v", r.SQL, err)
				}
				ordered := strings.Contains(c['>'], "ORDER BY")
				if got, want := rows(t, db, r.SQL, ordered), rows(t, db, c['>'], ordered); !slices.Equal(got, want) {
					t.Errorf("%s\n gave %q\n want %q", r.SQL, got, want)
				}
				if want, ok := c[':']; ok && r.Reading != want {
					t.Errorf("the reading is %q, want %q", r.Reading, want)
				}
			})
		}
	}
}

// rows runs a query, and writes its numbers alike whatever their types.
func rows(t *testing.T, db *schema.DB, sql string, ordered bool) []string {
	t.Helper()
	result, err := db.Query(t.Context(), sql)
	if err != nil {
		t.Fatalf("%s: %v", sql, err)
	}
	var lines []string
	for _, row := range result {
		for i, cell := range row {
			if n, err := strconv.ParseFloat(cell, 64); err == nil {
				row[i] = strconv.FormatFloat(n, 'f', 3, 64)
			}
		}
		lines = append(lines, strings.Join(row, "|"))
	}
	if !ordered {
		slices.Sort(lines)
	}
	return lines
}

func TestPlansWithoutMeaning(t *testing.T) {
	_, index := open(t, "shop.sql", "")
	for text, want := range map[string]string{
		`WRITE`:                       "is not a query",
		`SELECT SUM orders.placed_at`: "SUM cannot be applied to orders.placed_at",
		`SELECT orders WHERE orders.total > "soon"`:         `"soon" is not a number`,
		`SELECT orders WHERE orders.due_on > "soon"`:        `"soon" is not a date`,
		`SELECT orders LIMIT "2.5"`:                         "is not a number of rows",
		`SELECT orders WHERE orders.status TRUE`:            "is not a flag",
		`SELECT orders WHERE orders.total = orders.due_on`:  "cannot be compared",
		`SELECT MONTH orders.status`:                        "MONTH cannot be applied to orders.status",
		`SELECT SUM + ONE ONE`:                              "needs a column",
		`SELECT AVG COUNT orders`:                           "needs GROUP",
		`SELECT RUNNING COUNT orders`:                       "several groups",
		`SELECT orders.id UNION SELECT customers`:           "do not match",
		`SELECT orders LIMIT ONE PER orders.status`:         "PER needs an order",
		`SELECT VIA staff.city_id customers`:                "does not lead to one row",
		`SELECT orders WHERE orders.id IN SELECT ALL staff`: "one output",
	} {
		if _, err := render(t, index, "soon or 2.5", text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", text, err, want)
		}
	}
}

func TestMeaningIgnoresOrderOnly(t *testing.T) {
	_, index := open(t, "shop.sql", "")
	meaning := func(text string) string {
		r, err := render(t, index, "open orders over 40", text)
		if err != nil {
			t.Fatal(err)
		}
		return r.Meaning
	}
	first := meaning(`SELECT orders.id SELECT orders.total WHERE orders.status = "open" WHERE orders.total > "40"`)
	if other := meaning(`SELECT orders.total SELECT orders.id WHERE orders.total > "40" WHERE orders.status = "open"`); other != first {
		t.Errorf("reordering changed the meaning from %s to %s", first, other)
	}
	if first == meaning(`SELECT orders.id SELECT orders.total WHERE orders.status = "open" OR orders.total > "40"`) {
		t.Error("AND and OR mean the same")
	}
}

func TestAssumptionsAreReported(t *testing.T) {
	_, index := open(t, "shop.sql", "")
	for text, holds := range map[string]func(*plan.Rendering) bool{
		`SELECT cities SELECT COUNT trips`:                              func(r *plan.Rendering) bool { return r.Guessed },
		`SELECT cities SELECT COUNT trips ON trips.origin_id cities.id`: func(r *plan.Rendering) bool { return !r.Guessed },
		`SELECT payments.id SELECT orders.id`:                           func(r *plan.Rendering) bool { return r.Detours == 1 && len(r.Tables) == 3 },
		`SELECT orders WHERE orders.due_on = "3/4/2024"`:                func(r *plan.Rendering) bool { return r.Ambiguous != "" },
		`SELECT cities WHERE cities = "Oslo"`:                           func(r *plan.Rendering) bool { return r.Literals[0].Match == link.Unknown },
	} {
		if r, err := render(t, index, "Oslo on 3/4/2024", text); err != nil || !holds(r) {
			t.Errorf("%s: got %+v, %v", text, r, err)
		}
	}
}
