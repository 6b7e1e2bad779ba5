package business

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	slotPattern = regexp.MustCompile(`\{[^{}]*\}`)
	planToken   = regexp.MustCompile(`"[^"]*"|\S+`)
)

// check finds the first fault in a question's slots, spans and names. Its grammar is for plan.Parse to judge.
func (d *domain) check(w *written) error {
	if w.plan == "" {
		return errors.New("the question has no `=` plan")
	}
	own := slotPattern.FindAllString(w.wordings[0], -1)
	for _, slot := range own {
		if err := d.checkSlot(strings.Trim(slot, "{}")); err != nil {
			return err
		}
	}
	for _, wording := range w.wordings[1:] {
		if !slices.Equal(slices.Sorted(slices.Values(own)), slices.Sorted(slices.Values(slotPattern.FindAllString(wording, -1)))) {
			return fmt.Errorf("%q must hold the same slots as the first wording", wording)
		}
	}
	for _, token := range planToken.FindAllString(w.plan, -1) {
		switch {
		case token[0] == '"':
			if !w.holds(strings.Trim(token, `"`)) {
				return fmt.Errorf("%s must stand in every wording, as whole words in the same letter case", token)
			}
		case token[0] == '$':
			if n, err := strconv.Atoi(token[1:]); err != nil || n < 1 || n > w.slots() {
				return fmt.Errorf("%s has no slot", token)
			}
		case isName(token):
			if t, _ := d.item(token); t == nil {
				return fmt.Errorf("%s is no table or column", token)
			}
		case unicode.IsDigit(rune(token[0])):
			return fmt.Errorf("%s must be a quoted span, or ZERO, ONE or HUNDRED", token)
		}
	}
	return nil
}

func (d *domain) checkSlot(slot string) error {
	if slot == "n" || slot == "period" || slot == "in period" {
		return nil
	}
	switch t, c := d.item(slot); {
	case t == nil:
		return fmt.Errorf("{%s} is no table or column", slot)
	case c == nil && len(t.label()) == 0:
		return fmt.Errorf("{%s}: the table has no name, first, last, person, company or serial column", slot)
	case c != nil && c.is("flag"):
		return fmt.Errorf("{%s}: a flag has no value to say; use TRUE or FALSE", slot)
	}
	return nil
}

// isName tells a table or column from the other tokens of a plan.
func isName(token string) bool { return unicode.IsLower(rune(token[0])) }

// item looks up `table` or `table.column`. The table is nil if either part is unknown.
func (d *domain) item(name string) (*table, *column) {
	tableName, columnName, dotted := strings.Cut(name, ".")
	t := d.table(tableName)
	if t == nil || !dotted {
		return t, nil
	}
	if c := t.column(columnName); c != nil {
		return t, c
	}
	return nil, nil
}

// label returns the columns that name a row.
func (t *table) label() []*column {
	if first, last := t.typed("first"), t.typed("last"); first != nil && last != nil {
		return []*column{first, last}
	}
	if c := t.column("name"); c != nil {
		return []*column{c}
	}
	for _, types := range [][]string{{"name", "person", "company"}, {"first", "last"}, {"serial"}} {
		if c := t.typed(types...); c != nil {
			return []*column{c}
		}
	}
	return nil
}

func (w *written) slots() int {
	if w == nil {
		return 0
	}
	return len(slotPattern.FindAllString(w.wordings[0], -1)) + w.follows.slots()
}

// holds reports whether the span stands in the conversation, whichever wordings are chosen.
func (w *written) holds(span string) bool {
	if w == nil {
		return false
	}
	lacks := func(wording string) bool { return !standsIn(span, slotPattern.ReplaceAllString(wording, "{}")) }
	return !slices.ContainsFunc(w.wordings, lacks) || w.follows.holds(span)
}

// standsIn reports whether the text holds the span as whole words.
func standsIn(span, text string) bool {
	inWord := func(r rune, _ int) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	for at := 0; span != ""; at++ {
		i := strings.Index(text[at:], span)
		if i < 0 {
			break
		}
		at += i
		if !inWord(utf8.DecodeLastRuneInString(text[:at])) && !inWord(utf8.DecodeRuneInString(text[at+len(span):])) {
			return true
		}
	}
	return false
}
