package business

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

var (
	marks       = strings.NewReplacer(absentStart, "", absentEnd, "", " ,", ",", " ?", "?", " 's", "'s", "~", "")
	article     = regexp.MustCompile(`\ba~ (?i:([aeio]|un[^i]|u[^ns]|hour))`)
	plainWord   = regexp.MustCompile(`^[a-z]{5,}$`)
	keyboard    = "qwertyuiop asdfghjkl zxcvbnm"
	needsColumn = strings.Fields("COUNT COUNT_DISTINCT LIST MIN MAX LENGTH CONTAINS NOT_CONTAINS STARTS ENDS IN NOT_IN")
)

const typoShare = 0.08

// finish types the conversation as a person might, and gives the plan the database's names.
func (db *database) finish(d draft) (Example, error) {
	tokens := planToken.FindAllString(d.plan, -1)
	spans := strings.ToLower(strings.Join(filter(tokens, func(token string) bool { return token[0] == '"' }), " "))
	turns := make([]string, len(d.turns))
	for i, turn := range d.turns {
		turns[i] = db.typed(turn, spans, len(d.turns) == 1 && d.family != "off-topic")
	}
	last := len(turns) - 1
	e := Example{Question: turns[last], Family: d.family, Written: d.written}
	if last > 0 {
		e.Earlier = turns[:last]
	}
	stored := slices.Clone(tokens)
	for i, token := range tokens {
		switch {
		case token[0] == '"':
			span, ok := asTyped(strings.Trim(token, `"`), turns)
			if !ok {
				return e, fmt.Errorf("%q does not hold %s", turns, token)
			}
			stored[i] = `"` + span + `"`
		case isName(token):
			beside := tokens[max(i-1, 0):min(i+2, len(tokens))]
			stored[i] = db.storedName(token, slices.ContainsFunc(beside, func(word string) bool { return slices.Contains(needsColumn, word) }))
		}
	}
	e.Plan = strings.Join(stored, " ")
	return e, nil
}

// storedName gives a plan's table or column its name in the database. A column that moved to a look-up table becomes
// that table, unless the plan works on its text.
func (db *database) storedName(name string, asText bool) string {
	t, c := db.item(name)
	switch {
	case c == nil:
		return t.stored
	case c.formula != "":
		return planToken.ReplaceAllStringFunc(c.formula, func(token string) string {
			if isName(token) {
				return db.storedName(token, false)
			}
			return token
		})
	case c.lookup == nil:
		return t.stored + "." + c.stored
	case asText || !c.lookup.labels():
		return c.lookup.table.stored + "." + c.lookup.stored
	}
	return c.lookup.table.stored
}

// asTyped finds the span in the letter case that the conversation ended up with.
func asTyped(span string, turns []string) (string, bool) {
	text := strings.Join(turns, "\n")
	for _, typed := range []string{span, strings.ToLower(span), capital(span), capital(strings.ToLower(span))} {
		if standsIn(typed, text) {
			return typed, true
		}
	}
	return "", false
}

// typed gives a question a register, letter case, punctuation and perhaps a typo. It keeps the spans' letters.
func (db *database) typed(text, spans string, mayChat bool) string {
	words := strings.Fields(strings.NewReplacer(absentStart, "", absentEnd, "").Replace(text))
	asks := db.listed("asking", strings.ToLower(words[0]))
	p := db.Float64()
	if p < 0.15 && len(words) > 2 {
		words = filter(words, func(word string) bool { return !slices.Contains(db.lists["droppable"], word) || standsIn(word, spans) })
	}
	if i := db.IntN(len(words)); db.chance(typoShare) {
		for range words {
			if i = (i + 1) % len(words); plainWord.MatchString(words[i]) && !strings.Contains(spans, words[i]) {
				words[i] = db.mistyped(words[i])
				break
			}
		}
	}
	text = strings.Join(words, " ")
	if p > 0.88 && mayChat {
		text = strings.Replace(settle(db.dice, pick(db.dice, db.choose(db.dice, "chatty").wordings)), "*", strings.TrimRight(text, "?."), 1)
	}
	text = marks.Replace(article.ReplaceAllString(strings.Join(strings.Fields(text), " "), "an $1"))
	formal := db.chance(0.35)
	switch {
	case formal:
		text = capital(text)
	case db.chance(0.15):
		text = strings.ToLower(text)
	}
	if unicode.IsPunct(rune(text[len(text)-1])) {
		return text
	}
	switch {
	case asks && (formal && db.chance(0.85) || db.chance(0.25)), db.chance(0.03):
		return text + "?"
	case formal && db.chance(0.3):
		return text + "."
	}
	return text
}

func (d dice) mistyped(word string) string {
	i := d.between(1, len(word)-2)
	switch d.IntN(4) {
	case 0:
		return word[:i] + word[i+1:]
	case 1:
		return word[:i] + word[i:i+1] + word[i:]
	case 2:
		if at := strings.IndexByte(keyboard, word[i]); at > 0 && keyboard[at-1] != ' ' {
			return word[:i] + keyboard[at-1:at] + word[i+1:]
		}
	}
	return word[:i] + word[i+1:i+2] + word[i:i+1] + word[i+2:]
}
