package proxy

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"askproxy/schema"
	"askproxy/translate"
)

const (
	writingView = `CREATE FUNCTION visit() RETURNS INT BEGIN INSERT INTO visits VALUES (1); RETURN 1; END;
		CREATE VIEW innocent AS SELECT visit() AS v;`
	endless = "SELECT SUM(a.n * b.n + c.n) FROM thousand a, thousand b, thousand c, thousand d"
)

func thousand() string {
	values := make([]string, 1000)
	for i := range values {
		values[i] = "(" + strconv.Itoa(i) + ")"
	}
	return "CREATE TABLE thousand (n INT); INSERT INTO thousand VALUES " + strings.Join(values, ",") + ";"
}

// sampling reads a table, as a first question does.
var sampling = before(func(ctx context.Context, conn schema.Conn, _ translate.Request) error {
	_, err := conn.Query(ctx, "SELECT name FROM customers")
	return err
})

func (r *rig) variables() settings {
	if r.backend.MariaDB {
		return mariaDBVariables
	}
	return mysqlVariables
}

func (r *rig) variablesQuery() string {
	names := r.variables()
	return "SELECT @@character_set_connection, @@max_join_size, @@" + strings.Join(names[:], ", @@") + " LIMIT 1"
}

func TestAnswersAreReadOnly(t *testing.T) {
	r := newRig(t, writingView)
	for _, parameters := range []string{"", "autocommit=0"} {
		c := r.connect("root", parameters)
		c.fails("ASK SELECT v FROM innocent", 1792, "READ ONLY")
		c.fails("SELECT * FROM ASK('SELECT v FROM innocent')", 1792, "READ ONLY")
		statement, err := c.PrepareContext(t.Context(), "ASK SELECT v FROM innocent")
		if err == nil {
			_, err = render(statement.Query())
		}
		wantError(t, err, 1792, "READ ONLY")
		c.run("COMMIT")
		equal(t, r.value("SELECT COUNT(*) FROM visits"), "0")
		c.run("ASK how many customers", "DELETE FROM visits", "COMMIT")
	}
}

func TestOwnQueriesIgnoreTheCallersSettingsAndRestoreThem(t *testing.T) {
	r := newRig(t, "", before(func(ctx context.Context, conn schema.Conn, _ translate.Request) error {
		rows, err := conn.Query(ctx, "SELECT a.city, NULL FROM customers a, customers b WHERE b.city = 'Łódź' ORDER BY a.id")
		equal(t, rows, [][]string{{"Leeds", ""}, {"Malmö", ""}, {"Łódź", ""}})
		wantError(t, conn.Prepare(ctx, "SELECT ?"), 1210, "parameter")
		wantError(t, conn.Prepare(ctx, "SELECT größe FROM customers"), 1054, "größe")
		return err
	}))
	for _, setting := range []string{
		"SET sql_select_limit = 1, max_join_size = 2", "SET sql_select_limit = 0", "SET NAMES latin1", "SET NAMES cp1251",
		"SET character_set_results = NULL", "SET character_set_results = utf16", "SET NAMES binary", "SET NAMES utf8mb3",
		"SET NAMES utf8mb4 COLLATE utf8mb4_bin", "SET SESSION TRANSACTION READ ONLY", "SET autocommit = 0",
		"SET sql_mode = 'ANSI,NO_BACKSLASH_ESCAPES'", "SET lock_wait_timeout = 77",
	} {
		c := r.connect("root", "")
		c.run(setting)
		statement := must(c.PrepareContext(t.Context(), r.variablesQuery())) // binary rows survive UTF-16
		want := must(render(statement.Query()))
		c.run("ASK SELECT 'a'")
		equal(t, must(render(statement.Query())), want)
		c.close()
	}
}

func TestAnswerKeepsTheCallersRowLimitAndCollation(t *testing.T) {
	c := newRig(t, "", sampling).connect("root", "")
	c.run("SET NAMES utf8mb4 COLLATE utf8mb4_bin", "SET sql_select_limit = 2")
	c.want("ASK names, last first", "Cyd;Björn")
	c.want("ASK SELECT COLLATION('a')", "utf8mb4_bin")
}

func TestOtherCharacterSets(t *testing.T) {
	r := newRig(t, "")
	c := r.connect("root", "charset=latin1")
	c.want("ASK who is in Malm\xf6", "Bj\xf6rn")
	c.want("SHOW WARNINGS LIMIT 1", "Note|1003|SELECT name FROM customers WHERE city = 'Malm\xf6'")
	c.want("ASK who is in Malmö", "Bj\xf6rn") // a UTF-8 terminal without a locale
	c.want("SELECT '\xe9', name FROM ASK('who is in Malm\xf6')", "\xe9|Bj\xf6rn")
	c.want("ASK who is in lodz", "Cyd")
	c.fails("SELECT * FROM ASK('who is in lodz')", 1300, "SET NAMES utf8mb4")
	c.fails("ASK caf\xe9", 1644, "\xabcaf\xe9\xbb")

	c.run("SET NAMES sjis")
	c.fails("SELECT '\x95\x5c' FROM ASK('\x95\x5c')", 1644, "\x95\x5c") // its second byte is a backslash
	equal(t, r.script.last().Question, "表")
}

func TestSessionFollowsTheConnection(t *testing.T) {
	r := newRig(t, "")
	user, role := r.user("ann", "", "SELECT"), "role_"+r.database
	r.exec("CREATE ROLE " + role)
	r.exec(fmt.Sprintf("GRANT %s TO %s@'127.0.0.1'", role, user))
	c := r.connect(user, "multiStatements=true")
	want := schema.Session{Database: r.database, Account: user + "@127.0.0.1", MariaDB: r.backend.MariaDB, SQLMode: c.get("SELECT @@sql_mode")}
	after := func(queries ...string) {
		t.Helper()
		c.run(append(queries, "ASK SELECT 1")...)
		equal(t, r.script.last().Session, want)
	}
	after()
	want.SQLMode = "ANSI_QUOTES"
	after("SELECT 1; SET sql_mode = 'ANSI_QUOTES'")
	want.SQLMode = ""
	after("/*!40101 SET sql_mode = '' */")
	c.run("SET ROLE " + role)
	want.Account += " with " + c.get("SELECT CURRENT_ROLE()")
	after()
	after("SET autocommit = 0")
	want.InTransaction = true
	after("SELECT * FROM customers")
	want.InTransaction, want.Database = false, "information_schema"
	after("COMMIT", "USE information_schema")
}

func TestTransactionsAreLeftAsTheyWere(t *testing.T) {
	r := newRig(t, "", sampling)
	c := r.connect("root", "")
	const visits = "ASK SELECT COUNT(*) FROM visits"

	c.run("BEGIN", "INSERT INTO visits VALUES (1)")
	c.want(visits, "1")
	c.run("INSERT INTO visits VALUES (2)", "ROLLBACK")
	c.want(visits, "0")

	c.run("SET autocommit = 0")
	c.want(visits, "0")
	r.exec("ALTER TABLE visits COMMENT 'no lock is held'")
	r.exec("INSERT INTO visits VALUES (3)")
	c.want("SELECT COUNT(*) FROM visits", "1") // and no snapshot
	c.run("COMMIT", visits, "INSERT INTO visits VALUES (4)", visits, "ROLLBACK")
	c.want(visits, "1")

	c.run("SAVEPOINT s", visits, "ROLLBACK TO s", "ROLLBACK")

	// A failed statement opens a transaction, and its error packet does not say so.
	c.fails("SELECT (SELECT id FROM customers)", 1242, "")
	c.run(visits)
	equal(t, r.script.last().Session.InTransaction, true)
	c.run("ROLLBACK")

	for _, autocommit := range []string{"0", "1"} {
		c.run("SET autocommit = "+autocommit, "LOCK TABLES customers READ, visits WRITE", "COMMIT")
		c.want(visits, "1")
		c.fails("SELECT 1 FROM mysql.db", 1100, "")
		c.run("UPDATE visits SET n = 5", "UNLOCK TABLES")
	}
}

func TestRepeatedQuestionCostsOneStatement(t *testing.T) {
	c := newRig(t, "", func(r *rig, config *Config) {
		r.script.cache = answers
		config.Timeout = time.Hour
	}).connect("root", "autocommit=0")
	statements := func(repeats int) int {
		count := func() int {
			return must(strconv.Atoi(strings.TrimPrefix(c.get("SHOW SESSION STATUS LIKE 'Questions'"), "Questions|")))
		}
		first := count()
		for range repeats {
			c.run("ASK how many customers", "SHOW WARNINGS")
		}
		return count() - first
	}
	equal(t, statements(21)-statements(1), 20)
}

func TestTimeLimit(t *testing.T) {
	r := newRig(t, thousand(), newThinker().option)
	c := r.connect("root", "ask_timeout_ms=300")
	for _, question := range []string{"think", "probe", endless} {
		c.fails("ASK "+question, 3024, "ask_timeout_ms")
		equal(t, (<-r.questions).Outcome, TimedOut)
	}
	c.fails("SELECT * FROM ASK('think')", 3024, "ask_timeout_ms")
	c.want("SELECT SLEEP(0.5)", "0")

	c.run("SET ask_timeout_ms = DEFAULT")
	statement := must(c.PrepareContext(t.Context(), "ASK "+endless))
	table := must(c.PrepareContext(t.Context(), "SELECT SLEEP(0.5) FROM ASK('how many customers')"))
	c.run("SET ask_timeout_ms = 300")
	_, err := render(statement.Query())
	wantError(t, err, 3024, "ask_timeout_ms")
	equal(t, must(render(table.Query())), "0")
}

func TestDryRunBehindDDLEndsInTime(t *testing.T) {
	r := newRig(t, "")
	holder := r.connect("root", "")
	holder.run("BEGIN", "SELECT * FROM customers")
	altered := r.connect("root", "").start("ALTER TABLE customers ADD x INT")
	eventually(t, "the ALTER waits", func() bool {
		return r.value("SELECT COUNT(*) FROM information_schema.PROCESSLIST WHERE db = ? AND state LIKE 'Waiting for table%'", r.database) == "1"
	})
	c := r.connect("root", "ask_timeout_ms=500")
	c.fails("ASK how many customers", 3024, "SET ask_timeout_ms")
	holder.run("COMMIT")
	check(<-altered)
	c.want("SELECT COUNT(x) FROM customers", "0")
}

func TestLentConnEndsWithItsStatement(t *testing.T) {
	kept := make(chan schema.Conn, 1)
	c := newRig(t, "", before(func(_ context.Context, conn schema.Conn, _ translate.Request) error {
		kept <- conn
		return nil
	})).connect("root", "")
	c.run("ASK how many customers")
	_, err := (<-kept).Query(t.Context(), "SELECT 1")
	equal(t, err, errReturned)
}
