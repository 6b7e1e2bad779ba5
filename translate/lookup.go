package translate

import (
	"context"
	"slices"

	"askproxy/schema"
	"askproxy/translate/link"
)

// maxLookups bounds what one question reads: each is an index probe, or 5,000 rows.
const maxLookups = 6

// lookUp asks the server for the likeliest candidate's values that no sample holds, first in the column that the model
// chose and then in those that name rows. It reports whether the model should read the question again.
func (r *reading) lookUp(ctx context.Context, conn schema.Conn, session schema.Session) (again bool, err error) {
	if len(r.candidates) == 0 || session.InTransaction {
		return false, nil
	}
	q, best, left := r.question, r.candidates[0], maxLookups
	for _, literal := range best.Literals {
		if literal.Column == nil || literal.Match != link.Unknown {
			continue
		}
		for _, c := range mayHold(literal.Column, best.Tables, q.Schema) {
			if left--; left < 0 {
				return again, nil
			}
			typed := q.Quote(literal.Span)
			value, err := schema.Lookup(ctx, conn, c, typed)
			if r.lookedUp = true; err != nil {
				return false, err
			}
			if value != "" {
				q.Found(c, literal.Span, value)
				again = again || c != literal.Column || value != typed
				break
			}
		}
	}
	return again, nil
}

// mayHold returns the sampled columns in which to look for a value, likeliest first.
func mayHold(chosen *schema.Column, near []*schema.Table, s *schema.Schema) []*schema.Column {
	columns := []*schema.Column{chosen}
	for _, t := range slices.Concat(near, s.Tables) {
		for _, c := range t.Label {
			if c.Indexed && !slices.Contains(columns, c) {
				columns = append(columns, c)
			}
		}
	}
	return slices.DeleteFunc(columns, func(c *schema.Column) bool {
		return c.Complete || c.Kind != schema.Text || c.Table.View || c.Formula != nil
	})
}
