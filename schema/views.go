package schema

import (
	"context"
	"slices"

	"askproxy/guard"
)

// markViews sets mayWrite on each view, unless the guard passes its definition and those of the views under it.
// Without the SHOW VIEW privilege a definition is empty, which the guard does not pass.
func markViews(ctx context.Context, conn Conn, session Session, all layout) error {
	if !slices.ContainsFunc(all, func(t *tableLayout) bool { return t.view }) {
		return nil
	}
	rows, err := describe(ctx, conn, session, "TABLE_NAME, VIEW_DEFINITION", "VIEWS", "")
	if err != nil {
		return err
	}
	sources := map[string][]guard.Table{}
	for _, row := range rows {
		if tables, err := guard.Tables(row[1], ""); err == nil { // the server stores it in the default mode
			sources[row[0]] = tables
		}
	}
	harmless := map[string]bool{}
	for _, t := range all {
		harmless[t.name] = !t.view
	}
	unproven := func(t guard.Table) bool {
		proven, known := harmless[t.Name]
		if t.Database == "" {
			return known && !proven // an unknown one is a common table expression
		}
		return t.Database != session.Database || !proven
	}
	for more := true; more; {
		more = false
		for view, tables := range sources {
			if !harmless[view] && !slices.ContainsFunc(tables, unproven) {
				harmless[view], more = true, true
			}
		}
	}
	for _, t := range all {
		t.mayWrite = !harmless[t.name]
	}
	return nil
}
