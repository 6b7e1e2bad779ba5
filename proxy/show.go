package proxy

import (
	"cmp"
	"strconv"

	"askproxy/proxy/statement"
	"askproxy/proxy/wire"
	"askproxy/schema"
	"askproxy/translate"
)

var showColumns = map[statement.Show][]wire.Column{
	"HISTORY":  historyColumns,
	"STATUS":   textColumns("name", "value"),
	"TERMS":    textColumns("term", "sql", "problem"),
	"EXAMPLES": textColumns("question", "sql", "problem"),
}

func textColumns(names ...string) []wire.Column {
	columns := make([]wire.Column, len(names))
	for i, name := range names {
		columns[i] = wire.Column{Name: name, Type: wire.String}
	}
	return columns
}

func (r *request) show(subject statement.Show) (err error) {
	var rows [][]any
	switch subject {
	case "HISTORY":
		rows = r.historyRows()
	case "STATUS":
		rows, err = r.statusRows()
	default:
		rows, err = r.lessonRows(subject == "EXAMPLES")
	}
	if err != nil {
		return err
	}
	return r.sendTable(showColumns[subject], rows)
}

func (r *request) statusRows() ([][]any, error) {
	var facts []translate.Fact
	err := r.lend(r.ctx, false, func(conn schema.Conn) (err error) {
		facts, err = r.server.translator.Status(r.ctx, conn, r.caller.Session)
		return err
	})
	rows := [][]any{
		{"version", cmp.Or(r.server.config.Version, "unknown")},
		{statement.MinConfidence, strconv.FormatFloat(r.minConfidence, 'f', -1, 64)},
		{statement.TimeoutMS, strconv.FormatInt(r.timeout.Milliseconds(), 10)},
	}
	for _, fact := range facts {
		rows = append(rows, []any{fact.Name, fact.Value})
	}
	return rows, err
}

func (r *request) lessonRows(examples bool) ([][]any, error) {
	var lessons []translate.Lesson
	err := r.lend(r.ctx, false, func(conn schema.Conn) (err error) {
		lessons, err = r.server.translator.Lessons(r.ctx, conn, r.caller.Session, examples)
		return err
	})
	rows := make([][]any, len(lessons))
	for i, lesson := range lessons {
		if rows[i] = []any{lesson.Phrase, lesson.SQL, nil}; lesson.Problem != "" {
			rows[i][2] = lesson.Problem
		}
	}
	return rows, err
}
