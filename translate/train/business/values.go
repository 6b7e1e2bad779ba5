package business

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// bindValue binds a variable that stands for a span. It reports whether the kind is one of those.
func (s *scope) bindValue(owner *part, kind string) (*part, bool) {
	c := owner.column
	var draw func() string
	switch kind {
	case "value":
		draw = func() string { return s.value(c) }
	case "values":
		draw = func() string { return s.inflect(s.value(c), "s") }
	case "name":
		draw = func() string { return s.rowName(owner.table) }
	case "low":
		draw = func() string { return s.amount(c, c.low+s.Float64()*(c.high-c.low)*0.4) }
	case "high":
		draw = func() string { return s.amount(c, c.high-s.Float64()*(c.high-c.low)*0.4) }
	case "big":
		draw = func() string { return s.amount(c, c.high*(0.5+3*s.Float64())) }
	case "word", "prefix", "suffix":
		draw = func() string { return s.piece(c, kind) }
	case "unknown":
		entity := pick(s.dice, filter(s.lists["absent_entities"], func(synonyms string) bool {
			return !slices.ContainsFunc(strings.Split(synonyms, "/"), func(noun string) bool { return strings.Contains(s.text, noun) })
		}))
		noun, _, _ := strings.Cut(entity, "/")
		draw = func() string { return s.inflect(noun, "s") }
	case "side":
		// The periods that one question compares are of one length.
		if s.unit == "" {
			s.unit = pick(s.dice, s.lists["sides"])
		}
		return s.about(owner).expand(s.unit), true
	default:
		return nil, false
	}
	for range ruleTries {
		if text := draw(); text != "" && s.claim(strings.ToLower(text)) {
			p := &part{text: text, plan: `"` + text + `"`}
			if (c == nil || !c.numeric()) && s.chance(0.05) {
				quote := s.oneOf(`"`, "'")
				p.text = quote + text + quote
			}
			return p, true
		}
	}
	return nil, true
}

// value says a stored value as a person would type it.
func (s *scope) value(c *column) string {
	if c.numeric() {
		return s.amount(c, c.low+s.Float64()*s.Float64()*(c.high-c.low))
	}
	cell := pick(s.dice, filter(c.cells, func(cell string) bool { return cell != "" }))
	switch c.typ {
	case "date", "datetime", "birthdate":
		return cell[:min(len(cell), len("2006-01-02"))]
	case "code":
		cell = pick(s.dice, c.meanings)
	case "enum", "set":
		if cell = pick(s.dice, c.values); s.chance(0.9) {
			cell = spaced(cell)
		}
	case "country":
		if s.chance(0.3) {
			cell = s.swap(s.dice, "country_for", cell)
		}
	case "email", "phone", "serial", "postcode":
		return cell
	}
	return s.recased(cell)
}

func (s *scope) rowName(t *table) string {
	var parts []string
	row := s.IntN(t.rows)
	for _, c := range t.label() {
		parts = append(parts, c.cells[row])
	}
	return s.recased(strings.Join(parts, " "))
}

func (d dice) recased(text string) string {
	switch p := d.Float64(); {
	case p < 0.25:
		return strings.ToLower(text)
	case p < 0.33:
		return titled(text)
	case p < 0.35:
		return strings.ToUpper(text)
	}
	return text
}

var wordPattern = regexp.MustCompile(`[A-Za-z]{3,}`)

// piece returns a word, the start or the end of a stored text.
func (s *scope) piece(c *column, kind string) string {
	cell := pick(s.dice, c.cells)
	if _, host, ok := strings.Cut(cell, "@"); ok && kind != "prefix" {
		return host
	}
	words := wordPattern.FindAllString(cell, -1)
	if len(words) == 0 {
		return ""
	}
	switch first, last := words[0], words[len(words)-1]; kind {
	case "prefix":
		return s.oneOf(first[:1], first[:1], first[:3], first)
	case "suffix":
		return s.oneOf(last[len(last)-2:], last[len(last)-3:], last)
	}
	return s.recased(pick(s.dice, words))
}

var thousands = regexp.MustCompile(`(\d)(\d{3})(,|$)`)

// amount says a round number near n.
func (s *scope) amount(c *column, n float64) string {
	step := math.Pow(10, math.Floor(math.Log10(max(n, 1))))
	if s.chance(0.4) && step >= 10 {
		step /= 2
	}
	n = math.Round(n/step) * step
	text := strconv.FormatFloat(n, 'f', -1, 64)
	switch {
	case n >= 1e6 && s.chance(0.5):
		text = strconv.FormatFloat(n/1e6, 'f', -1, 64) + s.oneOf(" million", "m", "M")
	case n >= 1000 && n < 1e6 && s.chance(0.25):
		text = strconv.FormatFloat(n/1000, 'f', -1, 64) + "k"
	case n >= 1000 && s.chance(0.3):
		for thousands.MatchString(text) {
			text = thousands.ReplaceAllString(text, "$1,$2$3")
		}
	case n < 100 && !c.is("int") && s.chance(0.25):
		text += s.oneOf(".5", ".50", ".99", ".25")
	case s.chance(0.12) && slices.ContainsFunc(s.lists["word_for"], func(item string) bool { return strings.HasPrefix(item, text+"=") }):
		return s.swap(s.dice, "word_for", text)
	}
	if c.is("money") && s.chance(0.35) {
		return s.oneOf("$", "$", "$", "€", "£") + text
	}
	return text
}
