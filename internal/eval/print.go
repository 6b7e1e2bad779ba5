package eval

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// String is the report for a terminal. The misses come first, so that the figures stay on the screen.
func (r Report) String() string {
	var lines []string
	add := func(format string, args ...any) { lines = append(lines, fmt.Sprintf(format, args...)) }
	for _, miss := range r.Results {
		if miss.Verdict == Right {
			continue
		}
		add("line %d, %s: %s", miss.Line, miss.Verdict, oneLine(miss.Text))
		for _, detail := range [][2]string{{"why", miss.Why}, {"expected", miss.SQL}, {"got", miss.Answer}} {
			if detail[1] != "" {
				add("  %-9s %s", detail[0], oneLine(detail[1]))
			}
		}
		add("")
	}

	width := len("category")
	for name := range r.Categories {
		width = max(width, utf8.RuneCountInString(name))
	}
	row := func(name string, t Tally) {
		add("%-*s  %9d  %5d  %5d  %8d  %6d  %7.1f%%",
			width, oneLine(name), t.Questions, t.Right, t.Wrong, t.Declined, t.Failed, t.accuracy())
	}
	add("%-*s  questions  right  wrong  declined  failed  accuracy", width, "category")
	for _, name := range slices.Sorted(maps.Keys(r.Categories)) {
		if name != noCategory || len(r.Categories) > 1 {
			row(name, r.Categories[name])
		}
	}
	row("all", r.Total)

	add("\nright of answered  %.1f%%", r.RightOfAnswered)
	add("exact match        %.1f%%", r.ExactMatch)
	add("BLEU               %.1f", r.BLEU)
	add("translation        %s", r.Translation)
	add("query              %s", r.Query)
	if r.EmptyReferences > 0 {
		add("empty references   %d (any query that finds nothing passes these)", r.EmptyReferences)
	}
	if r.Unscored > 0 {
		add("unscored           %d (listed above, and left out of every figure)", r.Unscored)
	}
	return strings.Join(lines, "\n") + "\n"
}

func (l Latency) String() string {
	return fmt.Sprintf("p50 %.1f ms, p90 %.1f ms, p99 %.1f ms, max %.1f ms", l.P50, l.P90, l.P99, l.Max)
}

// oneLine also drops control characters, which a terminal would obey.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}
