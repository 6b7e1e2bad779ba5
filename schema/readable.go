package schema

import (
	"context"
	"slices"
	"strings"
)

// Readable reports whether the connection may select all the columns at this moment. It prepares one SELECT for each
// of their tables, because SHOW GRANTS and the cache both lag behind what a connection may do. It does not pass on the
// server's refusal, which would name the column.
func Readable(ctx context.Context, conn Conn, columns ...*Column) (bool, error) {
	var tables []*Table
	names := map[*Table][]string{}
	for _, c := range columns {
		if !slices.Contains(tables, c.Table) {
			tables = append(tables, c.Table)
		}
		names[c.Table] = append(names[c.Table], Quote(c.Name))
	}
	for _, t := range tables {
		err := conn.Prepare(ctx, "SELECT "+strings.Join(names[t], ", ")+" FROM "+Quote(t.Name))
		if refused(err) {
			return false, nil
		}
		if err != nil {
			return false, err
		}
	}
	return true, nil
}
