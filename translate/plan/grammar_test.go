package plan_test

import (
	"strings"
	"testing"

	"askproxy/translate/plan"
)

func TestTextComesBackFromItsTree(t *testing.T) {
	_, index := open(t, "shop.sql", "")
	q := index.Read("5 open in May 2024")
	for text, want := range map[string]string{
		`WRITE`:          "",
		`MISSING "open"`: "",
		`COUNT_ROWS SELECT customers WHERE COUNT orders > "5" END`:                                                        "",
		`DISTINCT SELECT ALL orders WHERE orders.placed_at = "May 2024" OR BOTH orders.total > ZERO staff.bonus NULL END`: "",
		`SELECT customers WHERE NO orders WHERE orders.status = "open" END UNION SELECT customers END`:                    "",
		`SELECT AVG COUNT orders GROUP MONTH orders.placed_at END`:                                                        "",
		`SELECT staff WHERE staff.salary > SUB SELECT AVG staff.salary`:                                                   `SELECT staff WHERE staff.salary > SUB SELECT AVG staff.salary END END`,
		`SELECT staff LIMIT ONE DESC staff.salary SELECT cities`:                                                          `SELECT staff SELECT cities DESC staff.salary LIMIT ONE END`,
		`SELECT ORDERS.Total WHERE orders.status = "OPEN" END`:                                                            `SELECT orders.total WHERE orders.status = "open" END`,
	} {
		if want == "" {
			want = text
		}
		root, err := plan.Parse(text, q)
		if err != nil {
			t.Errorf("%s: %v", text, err)
		} else if got := root.Format(q); got != want {
			t.Errorf("%s came back as %s", text, got)
		}
	}
}

func TestWhatTheGrammarRefuses(t *testing.T) {
	_, index := open(t, "shop.sql", "")
	q := index.Read("5 open" + strings.Repeat(" word", 30))
	const step = "does not allow"
	for _, c := range [][2]string{
		{``, "ends too soon"},
		{`SELECT`, "ends too soon"},
		{`SELECT nothing`, "no plan word, table or column"},
		{`SELECT orders.nothing`, "no plan word, table or column"},
		{`SELECT orders WHERE orders.status = "shut"`, "does not hold"},
		{`SELECT orders END END`, "after its end"},
		{`SELECT orders customers`, "where a clause should"},
		{`SELECT orders WHERE orders.total END`, "lacks its comparison"},
		{`WHERE orders.total NULL`, step},
		{`DISTINCT END`, step},
		{`SELECT "open"`, step},
		{`SELECT orders OR orders.total NULL`, step},
		{`SELECT orders PER staff`, step},
		{`SELECT orders LIMIT ONE LIMIT ONE`, step},
		{`SELECT orders LIMIT ZERO`, step},
		{`SELECT SUM orders`, step},
		{`SELECT YEAR orders.total`, step},
		{`SELECT COUNT ALL orders`, step},
		{`SELECT orders GROUP COUNT staff`, step},
		{`SELECT MAX AVG COUNT orders`, step},
		{`SELECT FILTERED COUNT orders SUM orders.total > ONE`, step},
		{`SELECT staff WHERE NO orders LIMIT ONE END`, step},
		{`SELECT SUB SELECT SUB SELECT SUB SELECT SUB SELECT orders`, step},
		{`MISSING "open` + strings.Repeat(" word", 24) + `"`, step},
	} {
		if _, err := plan.Parse(c[0], q); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%s: got %v, want an error with %q", c[0], err, c[1])
		}
	}
}

func TestEveryWordIsDocumented(t *testing.T) {
	documented := map[string]bool{}
	for i, part := range strings.Split(contents(t, "../../docs/plan-language.md"), "`") {
		for _, name := range strings.Fields(part) {
			documented[name] = documented[name] || i%2 == 1
		}
	}
	for _, w := range plan.Words {
		if !documented[w.Name] {
			t.Errorf("docs/plan-language.md does not describe %s", w.Name)
		}
	}
}
