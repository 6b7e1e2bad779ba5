package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strconv"
)

var errWrong = errors.New("wrong answer")

// table is a whole result, a line for each row. It is sorted, since few of the queries fix an order.
type table []string

func read(rows *sql.Rows, err error) (table, error) {
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	columns, err := rows.Columns()
	if err != nil {
		return nil, err
	}
	cells := make([]any, len(columns))
	for i := range cells {
		cells[i] = new(sql.NullString)
	}
	var t table
	for rows.Next() {
		if err := rows.Scan(cells...); err != nil {
			return nil, err
		}
		var line []byte
		for _, cell := range cells {
			if cell := cell.(*sql.NullString); cell.Valid {
				line = strconv.AppendQuote(line, cell.String)
			}
			line = append(line, ',')
		}
		t = append(t, string(line))
	}
	slices.Sort(t)
	return t, rows.Err()
}

// compare checks rows that came through the proxy against those of a query on a direct connection.
func (s *soak) compare(ctx context.Context, got table, query string, args ...any) error {
	want, err := read(s.direct.QueryContext(ctx, query, args...))
	if err != nil {
		return fmt.Errorf("on the direct connection, %s: %w", query, err)
	}
	if len(got) != len(want) {
		return fmt.Errorf("%w: %d rows, and directly %d, for %s %v", errWrong, len(got), len(want), query, args)
	}
	for i := range got {
		if got[i] != want[i] {
			return fmt.Errorf("%w: %s, and directly %s, for %s %v", errWrong, got[i], want[i], query, args)
		}
	}
	s.rows.Add(int64(len(got)))
	return nil
}
