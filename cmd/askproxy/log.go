package main

import (
	"io"
	"log/slog"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/pingcap/errors"
	"github.com/pingcap/tidb/pkg/parser"

	"askproxy/proxy"
	"askproxy/schema"
)

type logFlags struct {
	LogFormat    string     `group:"Monitoring" default:"text" enum:"text,json" help:"Write the log, on standard error, as text or json."`
	LogLevel     slog.Level `group:"Monitoring" default:"info" help:"debug, info, warn or error. The audit line is info."`
	LogQuestions bool       `group:"Monitoring" help:"Put the question, and the literals in its SQL, in the audit line."`
}

func (f logFlags) logger(w io.Writer) *slog.Logger {
	options := &slog.HandlerOptions{Level: f.LogLevel}
	if f.LogFormat == "json" {
		return slog.New(slog.NewJSONHandler(w, options))
	}
	return slog.New(slog.NewTextHandler(w, options))
}

// audit writes the one line that each question leaves.
func (f logFlags) audit(logger *slog.Logger, q proxy.Question) {
	line := []any{
		"connection", q.Connection, "client", q.Client, "account", q.Account, "database", q.Database,
		"outcome", string(q.Outcome), "code", q.Code,
		"confidence", math.Round(q.Confidence*1000) / 1000, "elapsed_ms", float64(q.Elapsed.Microseconds()) / 1000,
	}
	if f.LogQuestions {
		line = append(line, "sql", q.SQL, "question", q.Text)
	} else {
		line = append(line, "sql", redact(q.SQL))
	}
	logger.Info("question", line...)
}

// Whether a quote after a backslash ends its string depends on the connection's sql_mode.
var ambiguousQuote = regexp.MustCompile(`\\['"]`)

// redact replaces each literal with a question mark. It stops where it could take a literal for a name.
func redact(sql string) string {
	if at := ambiguousQuote.FindStringIndex(sql); at != nil {
		return redact(sql[:at[0]]) + " ..."
	}
	return hideAliases(parser.Normalize(sql, errors.RedactLogEnable), sql)
}

const quotedName = "`(?:[^`]|``)*`"

var (
	nameOrLiteral = regexp.MustCompile(quotedName + `|'(?:[^']|'')*'|\b\d+`)
	alias         = regexp.MustCompile(` as (` + quotedName + `)`)
)

// hideAliases blanks each alias that has a word of one of the literals in sql, as "total_in_france" does.
func hideAliases(redacted, sql string) string {
	var words []string
	for _, token := range nameOrLiteral.FindAllString(sql, -1) {
		if token[0] != '`' {
			words = append(words, schema.Words(token)...)
		}
	}
	for _, found := range alias.FindAllStringSubmatch(redacted, -1) {
		if slices.ContainsFunc(schema.Words(found[1]), func(word string) bool { return slices.Contains(words, word) }) {
			redacted = strings.ReplaceAll(redacted, found[1], "`?`")
		}
	}
	return redacted
}
