package main

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"askproxy/proxy"
)

func TestRedact(t *testing.T) {
	for sql, want := range map[string]string{
		"": "",
		`SELECT name FROM t WHERE a = 'x''y' AND b = "z" AND c > 1.5e3 LIMIT 5`: "select `name` from `t` where `a` = ? and `b` = ? and `c` > ? limit ?",
		`SELECT 1 FROM t WHERE a LIKE '5\%' AND b IN (0x41, X'42', N'c')`:       "select ? from `t` where `a` like ? and `b` in ( ... )",
		`SELECT 1 FROM t WHERE a = 'C:\' AND b = 'secret'`:                      "select ? from `t` where `a` = ...",

		"SELECT a AS `kept`, SUM(b = 'Zoë McRae') AS `count_zoe_mc_rae`, SUM(c > 95000) AS `over_95000` FROM t ORDER BY `over_95000`": "select `a` as `kept` , sum ( `b` = ? ) as `?` , sum ( `c` > ? ) as `?` from `t` order by `?`",
	} {
		if got := redact(sql); got != want {
			t.Errorf("redact(%s)\n got %s\nwant %s", sql, got, want)
		}
	}
}

func TestRedactHidesLiteralsInEitherSQLMode(t *testing.T) {
	escapes := []*strings.Replacer{
		strings.NewReplacer(`'`, `''`),
		strings.NewReplacer(`'`, `''`, `\`, `\\`),
		strings.NewReplacer(`'`, `\'`, `\`, `\\`),
	}
	piece := rapid.SampledFrom([]string{"secret", "'", `"`, `\`, "`", " ", "/*", "*/", "#", "\n", "\x00", "é", "\xff"})
	rapid.Check(t, func(t *rapid.T) {
		escape := rapid.SampledFrom(escapes).Draw(t, "escape")
		sql := "SELECT a FROM t WHERE b"
		for _, value := range rapid.SliceOf(rapid.SliceOf(piece)).Draw(t, "values") {
			sql += " OR a = '" + escape.Replace(strings.Join(value, "")) + "'"
		}
		if got := redact(sql); strings.Contains(got, "secret") {
			t.Fatalf("redact(%q) = %q", sql, got)
		}
	})
}

func TestAuditHoldsTheQuestionOnlyWhenAsked(t *testing.T) {
	for _, flags := range []logFlags{{}, {LogQuestions: true}} {
		var log strings.Builder
		flags.audit(flags.logger(&log), proxy.Question{Text: "who is\nZelda", SQL: "SELECT 'Zelda'", Database: "a\nb"})
		if mentions := strings.Count(log.String(), "Zelda"); mentions != map[bool]int{true: 2}[flags.LogQuestions] || strings.Count(log.String(), "\n") != 1 {
			t.Errorf("with %+v: %s", flags, &log)
		}
	}
}
