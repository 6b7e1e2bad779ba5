package main

import (
	"io"
	"log/slog"
	"math"
	"regexp"

	"github.com/pingcap/errors"
	"github.com/pingcap/tidb/pkg/parser"

	"askproxy/proxy"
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
	return parser.Normalize(sql, errors.RedactLogEnable)
}
