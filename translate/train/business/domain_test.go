package business

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestDomains(t *testing.T) {
	paths, err := filepath.Glob("domains/*")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no domain files: %v", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			d, err := parseDomain(filepath.Base(path), string(text))
			if err != nil {
				t.Errorf("\n%v", err)
			}
			for _, w := range d.questions {
				if err := wellFormed(w.plan); err != nil {
					t.Errorf("%s:%d: %v", path, w.line, err)
				}
			}
		})
	}
}

// wellFormed checks that each word of a plan has its arguments.
func wellFormed(plan string) (err error) {
	tokens := planToken.FindAllString(plan, -1)
	in := func(w, set string) bool { return strings.Contains(" "+set+" ", " "+w+" ") }
	fail := func(w, want string) {
		if err == nil {
			err = fmt.Errorf("found %q where the plan needs %s", w, want)
		}
	}
	next := func() string {
		if len(tokens) == 0 || err != nil {
			return "END"
		}
		w := tokens[0]
		tokens = tokens[1:]
		return w
	}
	var value, condition, query func()
	value = func() {
		switch w := next(); {
		case isName(w), w[0] == '"', w[0] == '$', in(w, "ZERO ONE HUNDRED TODAY"):
		case in(w, "ALL COUNT COUNT_DISTINCT SUM AVG MIN MAX LIST SHARE RUNNING CHANGE ABS LENGTH YEAR QUARTER MONTH WEEK DAY MONTH_NAME WEEKDAY HOUR"):
			value()
		case in(w, "+ - * / GROWTH YEARS MONTHS DAYS HOURS MINUTES VIA"):
			value()
			value()
		case in(w, "FILTERED PERCENT"):
			value()
			condition()
		case w == "SUB":
			query()
		default:
			fail(w, "a value")
		}
	}
	condition = func() {
		if len(tokens) > 0 && in(tokens[0], "SOME NO BOTH") {
			if next() == "BOTH" {
				condition()
				condition()
			} else {
				value()
				query()
			}
			return
		}
		value()
		switch w := next(); {
		case in(w, "= <> < <= > >= CONTAINS NOT_CONTAINS STARTS ENDS"):
			value()
		case w == "BETWEEN":
			value()
			value()
		case in(w, "IN NOT_IN"):
			query()
		case !in(w, "NULL NOT_NULL TRUE FALSE"):
			fail(w, "a comparison")
		}
	}
	ranks := map[string]int{"DISTINCT": 1, "SELECT": 2, "WHERE": 3, "OR": 3, "GROUP": 4, "ASC": 5, "DESC": 5, "LIMIT": 6, "PER": 7, "EVERY": 8, "FROM": 9, "ON": 10}
	query = func() {
		for rank := 1; ; {
			switch w := next(); {
			case w == "END":
				return
			case in(w, "UNION INTERSECT EXCEPT"):
				rank = 1
			case ranks[w] < rank:
				fail(w, "a clause, in the documented order")
			default:
				if rank = ranks[w]; rank == 3 {
					condition()
				} else if rank > 1 {
					value()
				}
				if w == "ON" {
					value()
				}
			}
		}
	}
	if len(tokens) == 0 || in(tokens[0], "WRITE OFF_TOPIC MISSING") {
		return nil
	}
	if tokens[0] == "COUNT_ROWS" {
		next()
	}
	if query(); len(tokens) > 0 {
		fail(tokens[0], "nothing more")
	}
	return err
}
