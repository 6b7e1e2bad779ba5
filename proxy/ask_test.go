package proxy

import (
	"context"
	"errors"
	"strings"
	"testing"

	"askproxy/schema"
	"askproxy/translate"
)

const countNotes = "Note|1003|SELECT COUNT(*) AS n FROM customers;Note|1105|the reading"

func TestAsk(t *testing.T) {
	c := newRig(t, "").connect("root", "")
	c.want("ASK how many customers", "3")
	c.want("SHOW WARNINGS", countNotes)
	c.want("show warnings limit 1, 1", "Note|1105|the reading")
	c.want("SHOW COUNT(*) WARNINGS", "2")
	c.want("SHOW ERRORS", "")
	c.want(`/* tool */ ask "what's the total?";`, "6")
	c.want("-- remark\nASK what's the total?;", "6")
	c.want("SELECT id FROM customers WHERE id = 2", "2")
	c.want("SHOW WARNINGS", "")
}

func TestNotesComeBeforeTheBackendsWarnings(t *testing.T) {
	c := newRig(t, "").connect("root", "")
	const sql = "SELECT name + 0 FROM customers WHERE id = 2"
	c.want("ASK "+sql, "0")
	for range 2 {
		c.want("SHOW WARNINGS", "Note|1003|"+sql+";Note|1105|the reading;Warning|1292|Truncated incorrect DOUBLE value: 'Björn'")
	}
}

func TestPreparedShowWarnings(t *testing.T) {
	r := newRig(t, "")
	c := r.connect("root", "")
	const sql, warning = "SELECT name + 0 FROM customers WHERE id = 2", "Warning|1292|Truncated incorrect DOUBLE value: 'Björn'"
	const notes = "Note|1003|" + sql + ";Note|1105|the reading;"
	early, err := c.PrepareContext(t.Context(), "SHOW WARNINGS")
	if !r.backend.MariaDB {
		wantError(t, err, 1295, "not supported")
		return
	}
	check(err)
	c.run("ASK " + sql)
	late := must(c.PrepareContext(t.Context(), "SHOW WARNINGS"))
	for range 2 {
		equal(t, must(render(early.Query())), notes+warning)
		equal(t, must(render(late.Query())), notes+warning)
		c.run(sql)
		equal(t, must(render(early.Query())), warning)
		c.run("ASK " + sql)
	}
}

func TestDecline(t *testing.T) {
	c := newRig(t, "").connect("root", "")
	c.fails("ASK will it rain", 1644, "no column holds «will it rain»")
	c.want("SHOW WARNINGS", "Error|1644|no column holds «will it rain»")
	c.fails("EXPLAIN ASK will it rain", 1644, "no column holds")
	c.fails("SELECT * FROM ASK('will it rain')", 1644, "no column holds")
	c.fails("ASK "+strings.Repeat("é", 400), 1644, "é...")

	c.run("SET ask_min_confidence = 0.9")
	c.fails("ASK how many customers", 1644, "not sure enough")
	c.want("EXPLAIN ASK how many customers",
		"1|0.75|SELECT COUNT(*) AS n FROM customers|the reading|prepared;2|0.125|SELECT 2|two|")
}

func TestSet(t *testing.T) {
	r := newRig(t, "")
	c := r.connect("root", "ask_min_confidence=0.25&div_precision_increment=7&ask_timeout_ms=20000")
	status := func(confidence, timeout string) {
		t.Helper()
		c.want("SHOW ASK STATUS", "version|1.2.3;ask_min_confidence|"+confidence+";ask_timeout_ms|"+timeout+";database|"+r.database)
	}
	status("0.25", "20000")
	c.want("SELECT @@div_precision_increment", "7")

	c.fails("SET ask_timeout_ms = 9000, ask_min_confidence = 2", 1231, "a number from 0 to 1")
	c.fails("SET ask_min_confidence = NaN", 1231, "'NaN'")
	c.fails("SET ask_timeout_ms = -1", 1231, "milliseconds")
	c.fails("SET ask_timeout_ms = 9000, no_such_variable = 1", 1193, "no_such_variable")
	c.fails("SET GLOBAL ask_timeout_ms = 9000", 1228, "SESSION")
	status("0.25", "20000")

	c.run("SET @@session.ask_min_confidence = DEFAULT, SESSION ask_timeout_ms = 0")
	status("0.5", "2147483647")
	c.want("ASK how many customers", "3")
	r.connect("root", "").want("SHOW ASK HISTORY", "")
}

func TestTranslatorFailuresLeaveTheConnectionUsable(t *testing.T) {
	c := newRig(t, "", before(func(_ context.Context, _ schema.Conn, request translate.Request) error {
		switch {
		case request.Question == "":
			return &schema.Error{Code: 1065, State: "42000", Message: "the question is empty"}
		case len(request.Question) > translate.MaxQuestion:
			return &schema.Error{Code: 1210, State: "HY000", Message: "the question is too long"}
		case request.Question == "panic":
			panic("secret")
		case request.Question == "no runtime":
			return errors.New("libonnxruntime.so is missing")
		}
		return nil
	})).connect("root", "")
	for _, test := range []struct {
		query string
		code  uint16
		part  string
	}{
		{"ASK", 1065, "empty"},
		{"ASK '';", 1065, "empty"},
		{"ASK " + strings.Repeat("long ", 400_000), 1210, "too long"},
		{"ASK " + strings.Repeat("long ", 2_000_000), 1210, "8 MB"},
		{"ASK " + strings.Repeat("long ", 4_000_000), 1210, "8 MB"},
		{"ASK panic", 1105, "bug"},
		{"ASK no runtime", 1105, "libonnxruntime.so is missing"},
		{"ASK caf\xe9", 1300, "SET NAMES"},
		{"ASK 'how many customers'; DROP TABLE visits", 1235, "on its own"},
		{"SHOW ASK", 1064, "HISTORY"},
		{"ASK SELECT (SELECT id FROM customers)", 1242, "more than 1 row"},
	} {
		c.fails(test.query, test.code, test.part)
		c.want("ASK how many customers", "3")
	}
}

func TestStaleAnswerIsTranslatedAgain(t *testing.T) {
	r := newRig(t, "", func(r *rig, _ *Config) {
		r.script.cache = map[string]string{"how many customers": "SELECT COUNT(*) FROM renamed"}
	})
	c := r.connect("root", "")
	c.want("ASK how many customers", "3")
	c.want("SHOW WARNINGS", countNotes)
	equal(t, (<-r.questions).Outcome, Answered)
	equal(t, r.script.asked(), 2)
	equal(t, r.script.forgotten, 1)
	equal(t, len(r.questions), 0)
}

func TestThread(t *testing.T) {
	r := newRig(t, "")
	c := r.connect("root", "")
	earlier := func(query string, want ...string) {
		t.Helper()
		_, _ = c.try(query)
		equal(t, r.script.last().Earlier, want)
	}
	earlier("ASK how many customers")
	earlier("ASK will it rain", "how many customers")
	earlier("EXPLAIN ASK names, last first", "how many customers")
	earlier("ASK who is in lodz", "how many customers")
	earlier("SELECT * FROM ASK('how many customers')")
	c.run("USE mysql")
	earlier("ASK SELECT 1")
}

func TestHistoryAndHook(t *testing.T) {
	r := newRig(t, "")
	c := r.connect("root", "")
	c.run("ASK how many customers", "EXPLAIN ASK SELECT 1")
	c.fails("ASK will it rain", 1644, "")

	var got []string
	for row := range strings.SplitSeq(c.get("SHOW ASK HISTORY"), ";") {
		cells := strings.Split(row, "|")
		got = append(got, strings.Join([]string{cells[0], cells[1], cells[2], cells[4]}, "|"))
	}
	equal(t, got, []string{
		"how many customers|SELECT COUNT(*) AS n FROM customers|0.75|answered", "SELECT 1|SELECT 1|0.75|explained", "will it rain|||declined",
	})
	equal(t, len(r.questions), 3)
	q := <-r.questions
	equal(t, []string{q.Account, q.Database, q.Text, q.SQL},
		[]string{c.get("SELECT CURRENT_USER()"), r.database, "how many customers", answers["how many customers"]})

	for range maxHistory {
		c.run("ASK SELECT 7")
	}
	history := c.get("SHOW ASK HISTORY")
	equal(t, []int{strings.Count(history, ";") + 1, strings.Count(history, "|SELECT 7|")}, []int{maxHistory, maxHistory})
}

func TestTableForm(t *testing.T) {
	r := newRig(t, "CREATE TABLE ask (x INT); CREATE FUNCTION ask(s TEXT) RETURNS INT DETERMINISTIC RETURN 42;")
	c := r.connect("root", "")
	c.want("SELECT * FROM ASK('names, last first')", "Cyd;Björn;Ada")
	c.want("SHOW WARNINGS", "Note|1003|"+answers["names, last first"]+";Note|1105|the reading")
	c.want("/* x */ SELECT t.name FROM ASK('names, last first') AS t WHERE name <> 'Cyd'\nLIMIT 0, 200", "Björn;Ada")
	c.want("WITH w AS (SELECT * FROM (SELECT * FROM ask('how many customers')) q) SELECT n + 1 FROM w", "4")
	c.want(`SELECT ask.n, ask_2.total FROM ASK('how many customers'), ASK("what's the total?")`, "3|6")
	c.want("SELECT id FROM customers c JOIN ASK('who is in Malmö') m USING (name)", "2")

	asked := r.script.asked()
	c.want("SELECT ask('x'), 'FROM ASK(''x'')' /* FROM ASK('x') */ FROM customers WHERE id = 1", "42|FROM ASK('x')")
	c.want("SELECT COUNT(*) FROM ask", "0")
	c.want(`SELECT 'a\' FROM ASK(\'x\') '`, "a' FROM ASK('x') ")
	c.run("EXPLAIN ask", "SET sql_mode = 'NO_BACKSLASH_ESCAPES'")
	equal(t, r.script.asked(), asked)
	c.want(`SELECT 'a\', n FROM ASK('how many customers')`, `a\|3`)
}

func TestPrepared(t *testing.T) {
	r := newRig(t, "")
	c := r.connect("root", "")
	for _, test := range [][2]string{
		{"ASK what's the total?", "6"},
		{"ASK 'who is in Malmö'", "Björn"},
		{"SELECT * FROM ASK('names, last first')", "Cyd;Björn;Ada"},
		{"EXPLAIN ASK SELECT 1", "1|0.75|SELECT 1|the reading|prepared;2|0.125|SELECT 2|two|"},
		{"SET ask_min_confidence = 0.1, @x = 1", ""},
		{"SHOW ASK STATUS", "version|1.2.3;ask_min_confidence|0.1;ask_timeout_ms|30000;database|" + r.database},
	} {
		statement := must(c.PrepareContext(t.Context(), test[0]))
		for range 2 {
			equal(t, must(render(statement.Query())), test[1])
		}
		check(statement.Close())
	}
	equal(t, c.get("SELECT name FROM ASK('names, last first') t WHERE name <> ?", "Björn"), "Cyd;Ada")
	c.want("SHOW WARNINGS", "Note|1003|"+answers["names, last first"]+";Note|1105|the reading")

	_, err := c.try("SELECT * FROM ASK(?)", "how many customers")
	wantError(t, err, 1235, "parameter")
	_, err = c.PrepareContext(t.Context(), "ASK will it rain")
	wantError(t, err, 1644, "no column")
	equal(t, c.get("SHOW SESSION STATUS LIKE 'Com_stmt_close'") != "Com_stmt_close|0", true)
}

func TestPreparedAnswerThatMayWriteStaysOutOfTransactions(t *testing.T) {
	c := newRig(t, "").connect("root", "")
	for _, text := range []string{"ASK SELECT 1 AS viewed", "SELECT * FROM ASK('SELECT 1 AS viewed')"} {
		statement := must(c.PrepareContext(t.Context(), text))
		c.run("BEGIN")
		_, err := render(statement.Query())
		wantError(t, err, 1644, "inside your transaction")
		c.run("ROLLBACK")
		equal(t, must(render(statement.Query())), "1")
	}
}

func TestTeach(t *testing.T) {
	r := newRig(t, "CREATE TABLE lessons (example BOOL, phrase VARCHAR(99), body TEXT, PRIMARY KEY (example, phrase));")
	c := r.connect("root", "autocommit=0")
	c.run("CREATE ASK TERM 'Größe' AS SUM(id) ;", `create ask example "who's there" as SELECT 'a;b' -- why`)
	equal(t, r.value("SELECT COUNT(*) FROM lessons"), "2")
	c.fails("CREATE ASK TERM 'Größe' AS 1", 1062, "")
	c.run("CREATE OR REPLACE ASK TERM 'Größe' AS MAX(id)")
	c.want("SHOW ASK TERMS", "Größe|MAX(id)|")
	c.want("SHOW ASK EXAMPLES", "who's there|SELECT 'a;b'|")
	c.run("DROP ASK TERM 'Größe'")
	equal(t, r.value("SELECT COUNT(*) FROM lessons"), "1")
	c.want("SELECT @@autocommit + 0", "0")

	c.run("INSERT INTO visits VALUES (1)")
	c.fails("CREATE ASK TERM 'x' AS 1", 1192, "COMMIT or ROLLBACK")
	c.run("ROLLBACK", "SET autocommit = 1", "LOCK TABLES lessons WRITE")
	c.fails("CREATE ASK TERM 'x' AS 1", 1192, "UNLOCK TABLES")
	c.fails("DROP ASK EXAMPLE 'x'", 1192, "UNLOCK TABLES")
	c.run("UNLOCK TABLES", "CREATE ASK TERM 'x' AS 1")
	equal(t, r.value("SELECT COUNT(*) FROM visits"), "0")
}
