package eval

import (
	"cmp"
	"database/sql"
	"math"
	"regexp"
	"strconv"
	"strings"
)

type kind int8

const (
	null kind = iota
	numeric
	textual
)

// cell is a value as it is compared. Column types are ignored, so the year 2024 equals the text "2024".
type cell struct {
	kind   kind
	text   string // in lower case; for a number, with no trailing zeros after the point
	number float64
	places int // decimals shown
}

// Leading zeros make a code, not a number.
var numeral = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?(e[-+]?\d{1,3})?$`)

func newCell(value sql.NullString) cell {
	if !value.Valid {
		return cell{}
	}
	// Under the usual collations, GROUP BY and DISTINCT may return any one of "Paris" and "PARIS ".
	text := strings.TrimSuffix(strings.ToLower(strings.TrimRight(value.String, " ")), " 00:00:00")
	if !numeral.MatchString(text) {
		return cell{kind: textual, text: text}
	}
	n, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return cell{kind: textual, text: text}
	}
	if strings.Contains(text, "e") {
		text = strconv.FormatFloat(n, 'f', -1, 64)
	}
	whole, fraction, _ := strings.Cut(text, ".")
	text = strings.TrimSuffix(whole+"."+strings.TrimRight(fraction, "0"), ".")
	return cell{kind: numeric, text: text, number: n, places: len(fraction)}
}

// equal lets one number be the other rounded to two or more decimals, and allows for floating point.
// Whole numbers must be the same digit for digit.
func (a cell) equal(b cell) bool {
	if a.kind != b.kind || a.text == b.text {
		return a.kind == b.kind
	}
	if a.kind != numeric || !strings.Contains(a.text, ".") && !strings.Contains(b.text, ".") {
		return false
	}
	tolerance := 1e-12 * math.Abs(b.number)
	if places := min(a.places, b.places); places >= 2 {
		tolerance += 0.5000001 * math.Pow10(-places)
	}
	return math.Abs(a.number-b.number) <= tolerance
}

func (a cell) compare(b cell) int {
	return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.number, b.number), strings.Compare(a.text, b.text))
}
