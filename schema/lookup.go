package schema

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
)

const lookupTime = 250 * time.Millisecond

// Lookup asks the server how a Text column spells text, for a value that is newer than Values or outside its sample.
// It uses the column's index; without one it reads the newest 5,000 rows. It returns "" if it finds nothing, which
// does not prove that the table lacks the value. It gives nothing of a view, a temporary table or a secret.
// Do not call it inside a transaction, which would keep its locks.
func Lookup(ctx context.Context, conn Conn, c *Column, text string) (string, error) {
	if c.Kind != Text || c.Table.View || c.Secret || c.Enum || c.Set || text == "" {
		return "", nil
	}
	name, table, likely := Quote(c.Name), Quote(c.Table.Name), spellings(text)
	var query string
	if c.Indexed { // one row each: a common value has millions of entries
		first := fmt.Sprintf("(SELECT %[1]s FROM %[2]s WHERE %[1]s IN ", name, table)
		query = fmt.Sprintf("COALESCE(%[1]s(%[2]s) LIMIT 1), %[1]s(%[3]s) LIMIT 1)) LIMIT 1", first, likely[0], strings.Join(likely, ", "))
	} else {
		query = fmt.Sprintf("DISTINCT v FROM (SELECT %s AS v FROM %s %s LIMIT %d) AS newest WHERE v IN (%s) LIMIT %d",
			name, table, c.Table.newestFirst, wholeRows, strings.Join(likely, ", "), len(likely))
	}
	rows, err := selectWithin(ctx, conn, lookupTime, query)
	if err == nil && len(rows) > 0 {
		err = checkLasting(ctx, conn, table)
	}
	if refused(err) { // too slow, no longer granted, a temporary table, or text that the column's character set cannot hold
		return "", nil
	}
	if err != nil || len(rows) == 0 {
		return "", err
	}
	if slices.ContainsFunc(rows, func(row []string) bool { return row[0] == text }) {
		return text, nil
	}
	return slices.MinFunc(rows, slices.Compare)[0], nil
}

// spellings returns literals of text as typed, and then as it may be stored: "on hold" as On Hold or ON_HOLD.
func spellings(text string) []string {
	text = strings.ToValidUTF8(text, "\uFFFD")
	var literals []string
	for _, cased := range []string{text, strings.ToLower(text), strings.ToUpper(text), cases.Title(language.Und).String(text)} {
		for _, space := range []string{" ", "_", "-"} {
			if literal := hexLiteral(strings.ReplaceAll(cased, " ", space)); !slices.Contains(literals, literal) {
				literals = append(literals, literal)
			}
		}
	}
	return literals
}
