package questions

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// maxTitleLines bounds the search for the header, below whatever title and notes a sheet starts with.
const maxTitleLines = 50

// csvRecords reads the rows under the header. Blank rows, comment lines and repeats of the header are skipped.
func csvRecords(text string) ([]record, error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	offset, above := 0, 0
	for line := range strings.Lines(text) {
		for _, comma := range ",;\t|" {
			if header, err := newReader(line, comma).Read(); err == nil && isHeader(header) {
				// Blank lines in place of the title keep the reader's line numbers true.
				return rows(newReader(strings.Repeat("\n", above+1)+text[offset+len(line):], comma), header)
			}
		}
		if offset, above = offset+len(line), above+1; above == maxTitleLines {
			break
		}
	}
	return nil, errors.New("found neither JSON objects nor a CSV header with the columns question and sql")
}

func newReader(text string, comma rune) *csv.Reader {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.TrimLeadingSpace = comma, -1, comma != '\t'
	return r
}

func isHeader(cells []string) bool {
	has := func(field string) bool {
		return slices.ContainsFunc(cells, func(cell string) bool { return slices.Contains(spellings[field], key(cell)) })
	}
	return has("question") && has("sql")
}

func rows(reader *csv.Reader, header []string) ([]record, error) {
	var records []record
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return records, nil
		}
		if err != nil {
			return nil, fmt.Errorf(`%w; put the cell in double quotes, and double each " inside it`, err)
		}
		r := record{values: map[string][]string{}}
		r.line, _ = reader.FieldPos(0)
		for i, cell := range cells {
			if i < len(header) {
				r.add(header[i], cell)
			} else if strings.TrimSpace(cell) != "" {
				return nil, fmt.Errorf("line %d has more cells than the header; put a cell that holds %q in double quotes",
					r.line, reader.Comma)
			}
		}
		switch {
		case len(r.values) == 0 || isHeader(cells):
		case r.field("sql") != nil:
			records = append(records, r)
		case !strings.HasPrefix(cells[0], "#"):
			// A footer or an unfinished row must not be scored as a question to decline.
			return nil, fmt.Errorf("line %d has no sql; add it, remove the row, or write %s if the question must be declined",
				r.line, declineWord)
		}
	}
}
