package guard

import (
	"slices"
	"strings"
	"testing"

	"github.com/pingcap/tidb/pkg/parser/ast"
)

// harmless runs on both servers, against t(a, b, d).
var harmless = []string{
	"SELECT 1",
	"select `a`, count(*) from `t` where b like 'x%' escape '!' group by 1 having count(*) > 1 order by 2 desc limit 3 offset 1",
	"SELECT '-- /* # @ ? ; it''s \\' into', \"sleep(1)\" AS `into (x); -- ``` FROM t",
	"(SELECT a FROM t ORDER BY a LIMIT 1) UNION ALL (SELECT 2) EXCEPT SELECT 3 INTERSECT SELECT 4",
	"WITH RECURSIVE `n`(i, `j`) AS (SELECT 1, 2 UNION SELECT i + 1, j FROM n WHERE i < 5) SELECT * FROM n",
	"SELECT SUM(a) OVER (PARTITION BY (b) ORDER BY d ROWS BETWEEN 1 PRECEDING AND CURRENT ROW), RANK() OVER w FROM t WINDOW w AS (ORDER BY a)",
	"SELECT t.* FROM t LEFT JOIN (SELECT a FROM t) AS u USING (a) WHERE NOT EXISTS (SELECT 1) OR (a, a) IN ((1, 2)) AND a > ALL (SELECT 1)",
	"SELECT d - INTERVAL (1 + 1) MONTH, DATE '2024-05-03', EXTRACT(YEAR FROM d), TIMESTAMPDIFF(DAY, d, CURDATE()), CURRENT_DATE FROM t",
	"SELECT CAST(a AS DECIMAL(10, 2)), CONVERT(b USING utf8mb4) COLLATE utf8mb4_bin, _utf8mb4 X'5C', 1 - -1, 1.5e3, 5 MOD (2) FROM t",
	"SELECT CASE WHEN a IS NULL THEN (1) ELSE IF(a IS TRUE, 2, 3) END, TRIM(LEADING 'x' FROM b), SUBSTRING(b FROM 1 FOR 2) FROM t",
	"SELECT GROUP_CONCAT(DISTINCT b ORDER BY b SEPARATOR ', ') FROM t WHERE a BETWEEN 1 AND 2 AND b REGEXP 'x' GROUP BY a WITH ROLLUP",
}

var refusals = []struct{ sql, mode, cause string }{
	{"", "", "parsed"},
	{"DELETE FROM t", "", "only a SELECT"},
	{"WITH w AS (SELECT 1) UPDATE t SET a = 1", "", "only a SELECT"},
	{"EXPLAIN SELECT 1", "", "only a SELECT"},
	{"SELECT 1 UNION TABLE t", "", "only a SELECT"},
	{"SELECT 1; SELECT 2", "", "one statement"},
	{"SELECT 1 /*M! , SLEEP(1) */", "", "comments"},
	{"SELECT /*+ SET_VAR(sql_mode='') */ 1", "", "comments"},
	{"SELECT 1 -- x", "", "comments"},
	{"SELECT 1 # x", "", "comments"},
	{"SELECT @a := 1", "", "variables"},
	{"SELECT a FROM t LIMIT ?", "", "parameters"},
	{"SELECT 1 INTO OUTFILE 'x'", "", "INTO"},
	{"SELECT * FROM (SELECT a FROM t FOR UPDATE) u", "", "locking"},
	{"SELECT 1 UNION (SELECT a FROM t LOCK IN SHARE MODE)", "", "locking"},
	{"SELECT SQL_CALC_FOUND_ROWS a FROM t", "", "SQL_CALC_FOUND_ROWS"},
	{"SELECT NEXT VALUE FOR s", "", "nextval"},
	{"SELECT s.`NEXTVAL`", "ORACLE", "sequences"},
	{"SELECT SLEEP(1)", "", "sleep"},
	{"SELECT SUM(a) OVER (ORDER BY GET_LOCK('x', 1)) FROM t", "", "get_lock"},
	{"WITH w AS (SELECT LOAD_FILE('x')) SELECT 1", "", "load_file"},
	{"(SELECT a FROM t ORDER BY f(a)) ORDER BY a", "", "function f"},
	{"SELECT shop.round(1)", "", "shop.round"},
	{"SELECT `year`(d) FROM t", "", "`year`"},
	{`SELECT "year"(d) FROM t`, "ANSI_QUOTES", "year"},
	{"SELECT ADDDATE (d, 1) FROM t", "IGNORE_SPACE", "space"},
	{"SELECT wee\u212A(d) FROM t", "", "not allowed"},
	{"SELECT APPROX_COUNT_DISTINCT(a) FROM t", "", "approx_count_distinct"},
	{"SELECT DEFAULT(a) FROM t", "", "not allowed"},
	{`SELECT '\', SLEEP(1), '\'`, "NO_BACKSLASH_ESCAPES", "sleep"},
	{`SELECT 1 AS "\", SLEEP(1) AS "\""`, "ANSI_QUOTES", "backticks"},
	{`SELECT '\'`, "", "never closed"},
	{"SELECT {d '2024-01-01'}", "", "outside quotes"},
	{"SELECT '\x00'", "", "NUL"},
	{"SELECT '\xbf'", "", "UTF-8"},
	{"SELECT 0." + strings.Repeat("1", 100), "", "parsed"},
	{"SELECT " + strings.Repeat("1+", MaxBytes) + "1", "", "limit"},
}

func TestCheckPassesHarmlessSelects(t *testing.T) {
	for _, sql := range harmless {
		if err := Check(sql, "STRICT_TRANS_TABLES,SIMULTANEOUS_ASSIGNMENT"); err != nil {
			t.Errorf("%s: %v", sql, err)
		}
	}
}

func TestCheckRefusesWithTheCause(t *testing.T) {
	for _, c := range refusals {
		if err := Check(c.sql, c.mode); err == nil || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%.60s: got %v, want a refusal with %q", c.sql, err, c.cause)
		}
	}
}

func TestTablesListsEveryMention(t *testing.T) {
	got, err := Tables("SELECT (SELECT 1 FROM `Other`.u) FROM t JOIN v", "")
	if want := []Table{{"Other", "u"}, {"", "t"}, {"", "v"}}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v, want %v", got, err, want)
	}
}

func TestTreesOutliveThePooledParser(t *testing.T) {
	first, err := Parse("SELECT a FROM t", "")
	if _, later := Parse("SELECT b, c FROM u", ""); err != nil || later != nil {
		t.Fatal(err, later)
	}
	if fields := first.(*ast.SelectStmt).Fields.Fields; len(fields) != 1 || fields[0].Text() != "a" {
		t.Errorf("the first tree changed: %v", fields)
	}
}

// FuzzCheck holds that the scan ends each quote where the parser does: code after a passed statement is still code.
func FuzzCheck(f *testing.F) {
	for _, sql := range harmless {
		f.Add(sql, "")
	}
	for _, c := range refusals {
		if len(c.sql) < MaxBytes {
			f.Add(c.sql, c.mode)
		}
	}
	f.Fuzz(func(t *testing.T, sql, mode string) {
		if Check(sql, mode) != nil {
			return
		}
		if _, err := Parse(sql+"; DROP TABLE t", mode); err == nil {
			t.Errorf("%q swallows a second statement", sql)
		}
		for _, tail := range []string{" UNION SELECT SLEEP(1)", " FOR UPDATE", " INTO OUTFILE 'x'"} {
			if Check(sql+tail, mode) == nil {
				t.Errorf("%q passed", sql+tail)
			}
		}
	})
}
