// Package questions reads files of questions with their reference SQL, as JSON Lines, a JSON array or CSV.
package questions

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxBytes is the size of the largest file that Read accepts.
const MaxBytes = 256 << 20

var (
	// fence is the line that a chat or a wiki puts around a pasted file.
	fence = regexp.MustCompile("(?m)^```\\w*$")
	// comment is safe to drop from JSON, whose strings cannot span lines.
	comment = regexp.MustCompile(`(?m)^[ \t]*(#|//).*$`)
)

// Question is one entry of a file.
type Question struct {
	Line     int      `json:"line"`
	Text     string   `json:"question"`
	SQL      string   `json:"sql,omitempty"` // empty when the right response is to decline
	AltSQL   []string `json:"alt_sql,omitempty"`
	Category string   `json:"category,omitempty"`
	DB       string   `json:"db,omitempty"`
	Today    string   `json:"today,omitempty"` // YYYY-MM-DD, or empty for the real date
}

// References is every query whose rows are a right answer.
func (q Question) References() []string {
	if q.SQL == "" {
		return nil
	}
	return append([]string{q.SQL}, q.AltSQL...)
}

// Read reads a whole file, telling its format from its content. It returns at least one question, or an error that
// names the line at fault. The text is UTF-8, or UTF-16 with a byte order mark.
func Read(r io.Reader) ([]Question, error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), MaxBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("the file is over %d MiB; split it", MaxBytes>>20)
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))
	if err := checkText(text); err != nil {
		return nil, err
	}
	text = fence.ReplaceAllString(text, "")
	var records []record
	if bare := comment.ReplaceAllString(text, ""); strings.HasPrefix(strings.TrimLeft(bare, " \t\n["), "{") {
		records, err = jsonRecords(bare)
	} else {
		records, err = csvRecords(text)
	}
	if err != nil {
		return nil, err
	}
	if len(records) == 0 {
		return nil, errors.New("the file holds no questions")
	}
	all := make([]Question, len(records))
	for i, r := range records {
		if all[i], err = r.question(); err != nil {
			return nil, fmt.Errorf("line %d: %w", r.line, err)
		}
	}
	return all, nil
}

func checkText(text string) error {
	n := 0
	for line := range strings.Lines(text) {
		if n++; !utf8.ValidString(line) || strings.Contains(line, "\x00") {
			return fmt.Errorf(`line %d is not UTF-8 text; save the file as UTF-8 ("CSV UTF-8" in Excel)`, n)
		}
	}
	return nil
}
