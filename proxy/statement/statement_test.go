package statement

import (
	"cmp"
	"errors"
	"iter"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"askproxy/schema"
)

// questions are what shells and tools send, and the question in each.
var questions = map[string]string{
	"ASK how many orders":                       "how many orders",
	"ask\n\thow many orders ;\n":                "how many orders",
	"ASK show orders":                           "show orders",
	"ASK: orders":                               "orders",
	"\ufeffASK\u00a0orders":                     "orders",
	"/* tool */ -- remark\n# more\nASK orders":  "orders",
	"ASK /* tool */ orders /* traceparent=1 */": "orders",
	"ASK orders; -- remark":                     "orders",
	"ASK orders\n# remark":                      "orders",
	"ASK order #12":                             "order #12",
	"ASK # of orders 2020--2021":                "# of orders 2020--2021",
	"ASK what's the total?;":                    "what's the total?",
	"ASK what's the total?;'":                   "what's the total?",
	`ASK "what's the total?";`:                  "what's the total?",
	`ASK 'it''s \'a\'\n50\%; -- b'`:             "it's 'a'\n50\\%; -- b",
	"ASK AS `what's in ``a``?`":                 "what's in `a`?",
	"ASK as `a` grows, does b":                  "as `a` grows, does b",
	"ASK('orders')":                             "orders",
	"ASK “orders”":                              "orders",
	"ASK orders of 'Ada'":                       "orders of 'Ada'",
	"ASK 'Ada' or 'Cyd'":                        "'Ada' or 'Cyd'",
	"ASK (roughly) how many":                    "(roughly) how many",
	"ASK":                                       "",
	"ASK '';":                                   "",
}

var statements = map[string]Statement{
	"explain ASK show orders":                                Ask{Question: "show orders", Explain: true},
	"SET STATEMENT sql_select_limit=5 FOR ASK x":             Ask{Question: "x", Prefix: "SET STATEMENT sql_select_limit=5 FOR "},
	"show ask history;":                                      Show("HISTORY"),
	"CREATE ASK TERM 'a' AS SUM(x) -- why":                   Teach{Phrase: "a", SQL: "SUM(x)"},
	`CREATE OR REPLACE ASK EXAMPLE "it's" AS SELECT ';' ;`:   Teach{Example: true, Replace: true, Phrase: "it's", SQL: "SELECT ';'"},
	"DROP ASK EXAMPLE 'a'":                                   Unteach{Example: true, Phrase: "a"},
	"SET @@SESSION.Ask_Timeout_MS := '5'":                    Set{Assignments: []Assignment{{TimeoutMS, "5"}}},
	"SET @a = IF(1, 2, ','), ask_min_confidence = .5, b = 1": Set{[]Assignment{{MinConfidence, ".5"}}, "SET @a = IF(1, 2, ','), b = 1"},
}

var refusals = map[string]uint16{
	"ASK 'a'; DROP TABLE t":            1235,
	"SELECT * FROM ASK('a'); DO 0":     1235,
	"SET ask_timeout_ms = 1; DO 0":     1235,
	"CREATE ASK TERM 'a' AS 1; DO 0":   1235,
	"ASK ?":                            1235,
	"SELECT * FROM ASK(?)":             1235,
	"SELECT * FROM ASK(orders)":        1064,
	"SELECT * FROM ASK('what's this')": 1064,
	"SHOW ASK":                         1064,
	"SHOW ASK STATUS LIKE 'a'":         1064,
	"CREATE ASK TERM a AS 1":           1064,
	"CREATE ASK TERM 'a' AS":           1064,
	"DROP ASK 'a'":                     1064,
	"SET GLOBAL ask_timeout_ms = 1":    1228,
}

// ordinary statements are the backend's, however much they look like ASK.
var ordinary = map[string]Class{
	"":                                     Other,
	"asked":                                Other,
	"ask_me":                               Other,
	"EXPLAIN ask":                          Other,
	"EXPLAIN ask.orders":                   Other,
	"CREATE TABLE ask (n INT)":             Other,
	"INSERT INTO ask('a')":                 Other,
	"SET @ask_timeout_ms = 1":              Other,
	"SET @a = 'ask_timeout_ms = 1'":        Other,
	"/*!40101 SET NAMES utf8 */":           Other,
	"/*M! DO 0; */ SELECT 1":               Other,
	"SELECT 1; USE other":                  Other,
	"SELECT ask('a'), 1, ask('b') FROM t;": Select,
	"SELECT * FROM ask, db.ask, `ask`":     Select,
	"SELECT 'FROM ASK(''a'')', \"FROM ASK('a')\" -- FROM ASK('a')": Select,
	"SELECT TRIM('x' FROM ask('a')), EXTRACT(DAY FROM ask('b'))":   Select,
	"SELECT 1 FROM t JOIN u ON f(1, ask('a')) ORDER BY 1, ask('')": Select,
	"SELECT 1 FROM t GROUP BY a, ask('a')":                         Select,
	"(SELECT 1) UNION SELECT 1, ask('a')":                          Select,
	"SAVEPOINT s":                                                  Savepoint,
	"commit":                                                       EndTransaction,
	"ROLLBACK WORK":                                                EndTransaction,
	"ROLLBACK WORK TO s":                                           Other,
	"KILL QUERY 1":                                                 MaybeKill,
	"show warnings":                                                MaybeWarnings,
}

func TestOwnStatements(t *testing.T) {
	check := func(text string, want Statement) {
		t.Helper()
		if got, err := Parse([]byte(text), Dialect{}); err != nil || !reflect.DeepEqual(got, want) || Classify([]byte(text)) != MaybeOwn {
			t.Errorf("%q\n got %#v, %v\nwant %#v", text, got, err, want)
		}
	}
	for text, question := range questions {
		check(text, Ask{Question: question})
	}
	for text, want := range statements {
		check(text, want)
	}
}

func TestRefusals(t *testing.T) {
	for text, code := range refusals {
		_, err := Parse([]byte(text), Dialect{})
		if refusal, ok := errors.AsType[*schema.Error](err); !ok || refusal.Code != code {
			t.Errorf("%q: got %v, want error %d", text, err, code)
		}
	}
}

func TestOrdinaryStatements(t *testing.T) {
	for text, want := range ordinary {
		if got := Classify([]byte(text)); got != want {
			t.Errorf("%q: got class %d, want %d", text, got, want)
		}
	}
}

func TestDialects(t *testing.T) {
	for _, test := range []struct {
		dialect    Dialect
		text, want string
	}{
		{Dialect{NoBackslashEscapes: true}, `ASK 'a\'`, `a\`},
		{Dialect{ANSIQuotes: true}, `ASK "a\n""b"`, `a\n"b`},
		{Dialect{IsLeadByte: func(b byte) bool { return b > 0x80 }}, "ASK '\x95\x5cn'", "\x95\x5cn"},
	} {
		if got, err := Parse([]byte(test.text), test.dialect); got != (Ask{Question: test.want}) {
			t.Errorf("%q: got %q, %v", test.text, got, err)
		}
	}
}

// tables are statements before and after each question is replaced by the answer "A".
var tables = map[string]string{
	"SELECT * FROM ASK('q')":                                         "SELECT * FROM (A) AS ask ",
	"select * from ask ( \"q\" ) t limit 5;":                         "select * from (A) t limit 5;",
	"SELECT * FROM ASK('q')WHERE 1":                                  "SELECT * FROM (A) AS ask WHERE 1",
	"SELECT * FROM t, ASK('q') `a` LEFT JOIN ASK('q') ON 1":          "SELECT * FROM t, (A) `a` LEFT JOIN (A) AS ask  ON 1",
	"SELECT * FROM (ASK('q') JOIN ASK('q'))":                         "SELECT * FROM ((A) AS ask  JOIN (A) AS ask_2 )",
	"WITH w AS (SELECT * FROM ASK('q') AS a) SELECT * FROM w":        "WITH w AS (SELECT * FROM (A) AS a) SELECT * FROM w",
	"SELECT (SELECT n FROM ASK('q') a), ask('f')":                    "SELECT (SELECT n FROM (A) a), ask('f')",
	"SELECT 1 FROM t USE INDEX FOR ORDER BY (i), ASK('q') a":         "SELECT 1 FROM t USE INDEX FOR ORDER BY (i), (A) a",
	"SELECT 1 FROM t JOIN u ON t.limit = 1, ASK('q') a":              "SELECT 1 FROM t JOIN u ON t.limit = 1, (A) a",
	"/* c */ (SELECT 1) UNION SELECT * FROM ASK('q') a":              "/* c */ (SELECT 1) UNION SELECT * FROM (A) a",
	"SET STATEMENT sql_select_limit=1 FOR SELECT * FROM ASK('q') a":  "SET STATEMENT sql_select_limit=1 FOR SELECT * FROM (A) a",
	"SELECT 1 FROM t FOR SYSTEM_TIME FROM a TO b JOIN ASK('q') AS a": "SELECT 1 FROM t FOR SYSTEM_TIME FROM a TO b JOIN (A) AS a",
}

func answered(table Table, sql string, dialect Dialect) string {
	answers := make([]string, len(table.Questions))
	for i := range answers {
		answers[i] = sql
	}
	return table.With(answers, dialect)
}

func TestTables(t *testing.T) {
	for text, want := range tables {
		parsed, err := Parse([]byte(text), Dialect{})
		table, _ := parsed.(Table)
		if got := answered(table, "A", Dialect{}); got != want || table.Questions[0] != "q" {
			t.Errorf("%q\n got %q, %v\nwant %q", text, got, err, want)
		}
	}
}

func TestAnOrderedAnswerGetsALimit(t *testing.T) {
	const all = " LIMIT 18446744073709551615"
	for sql, want := range map[string]string{
		"SELECT a FROM t ORDER BY a; -- why":              "SELECT a FROM t ORDER BY a" + all,
		"SELECT (SELECT 1 LIMIT 1) FROM t ORDER BY 1":     "SELECT (SELECT 1 LIMIT 1) FROM t ORDER BY 1" + all,
		"SELECT a FROM t ORDER BY a LIMIT 3":              "",
		"SELECT RANK() OVER (ORDER BY a), 'ORDER' FROM t": "",
		"SELECT t.order FROM t":                           "",
		"SELECT a FROM t ORDER BY t.limit":                "SELECT a FROM t ORDER BY t.limit" + all,
	} {
		if got := keepingOrder(sql, Dialect{}); got != cmp.Or(want, sql) {
			t.Errorf("%q became %q", sql, got)
		}
	}
}

func TestParseKill(t *testing.T) {
	for text, want := range map[string]uint32{
		"KILL 7": 7, "/* c */ kill query 7;": 7, "KILL HARD CONNECTION 7": 7,
		"KILL QUERY ID 7": 0, "KILL 7 + 1": 0, "KILL USER ann": 0, "KILL 4294967303": 0,
	} {
		if id, ok := ParseKill([]byte(text)); ok != (want != 0) || ok && id != want {
			t.Errorf("%q: got %d, %t", text, id, ok)
		}
	}
}

func TestParseWarnings(t *testing.T) {
	for text, want := range map[string]Warnings{
		"SHOW COUNT(*) ERRORS":           {ErrorsOnly: true, Count: true, Limit: 1<<32 - 1},
		"show warnings limit 1, 2;":      {Offset: 1, Limit: 2},
		"SHOW WARNINGS LIMIT 2 OFFSET 1": {Offset: 1, Limit: 2},
		"SHOW WARNINGS; DO 0":            {},
		"SHOW WARNINGS LIMIT x":          {},
	} {
		if got, ok := ParseWarnings([]byte(text)); ok != (want != Warnings{}) || ok && got != want {
			t.Errorf("%q: got %+v, %t", text, got, ok)
		}
	}
}

// Classify lets no statement of the proxy's slip past in any dialect, and a question never reaches the backend.
func FuzzParse(f *testing.F) {
	for _, texts := range []iter.Seq[string]{maps.Keys(questions), maps.Keys(statements), maps.Keys(refusals), maps.Keys(ordinary), maps.Keys(tables)} {
		for _, text := range slices.Sorted(texts) {
			f.Add(text, false, false, false)
		}
	}
	f.Add(`SELECT 'a\', "b\" FROM ASK('q')`, true, true, false)
	f.Add("SELECT '\x95\x5c', `\x95\x60`, 'a\\'' FROM ASK('q')", false, false, true)
	f.Add("SELECT `\x95\x60` FROM ASK('q')", false, false, true)
	escaper := strings.NewReplacer(`\`, `\\`, `'`, `''`)
	f.Fuzz(func(t *testing.T, text string, noEscapes, ansiQuotes, doubleByte bool) {
		dialect := Dialect{NoBackslashEscapes: noEscapes, ANSIQuotes: ansiQuotes}
		if doubleByte {
			dialect.IsLeadByte = func(b byte) bool { return b >= 0x81 }
		}
		_, _ = ParseKill([]byte(text))
		_, _ = ParseWarnings([]byte(text))
		parsed, err := Parse([]byte(text), dialect)
		if (parsed != nil || err != nil) && Classify([]byte(text)) != MaybeOwn {
			t.Fatalf("%#v, %v was not noticed", parsed, err)
		}
		if table, ok := parsed.(Table); ok && err == nil {
			sql := answered(table, "SELECT 1", dialect)
			if again, _ := Parse([]byte(sql), dialect); again != nil {
				t.Errorf("a question is left in %q", sql)
			}
		}
		if ask, _ := Parse([]byte("ASK "+"'"+escaper.Replace(text)+"'"), Dialect{}); ask != (Ask{Question: text}) {
			t.Errorf("in quotes it became %q", ask)
		}
	})
}

func BenchmarkClassify(b *testing.B) {
	for name, text := range map[string]string{
		"select":       "SELECT c FROM sbtest1 WHERE id BETWEEN 5000 AND 5099 ORDER BY c",
		"column ask":   "SELECT bid, ask FROM quotes WHERE symbol = 'ASK' ORDER BY ask",
		"large insert": "INSERT INTO t VALUES " + strings.Repeat("(1, 'ask'),", 10000),
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for text := []byte(text); b.Loop(); {
				Classify(text)
			}
		})
	}
}
