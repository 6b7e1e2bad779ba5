package business

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// grammar is the files of wordings/. README.md gives the format.
type grammar struct {
	rules map[string][]*rule
	lists map[string][]string
}

// rule is one way to say a part of a question.
type rule struct {
	place    string // file:line
	weight   float64
	family   string
	wordings []string
	plan     string
}

func (g *grammar) read(file, text string) error {
	var r *rule
	for i, line := range strings.Split(text, "\n") {
		place := fmt.Sprintf("%s:%d", file, i+1)
		switch {
		case line == "" || line[0] == '#':
		case line[0] == '%':
			name, items, _ := strings.Cut(line[1:], " ")
			g.lists[name] = append(g.lists[name], list(items)...)
		case line[0] == '@':
			head := append(strings.Fields(line[1:]), "1", "")
			weight, err := strconv.ParseFloat(head[1], 64)
			if err != nil {
				return fmt.Errorf("%s: write `@name [weight [family]]`: %w", place, err)
			}
			r = &rule{place: place, weight: weight, family: head[2]}
			g.rules[head[0]] = append(g.rules[head[0]], r)
		case r == nil:
			return fmt.Errorf("%s: a wording needs an @ line before it", place)
		case strings.HasPrefix(line, "= "):
			r.plan = line[2:]
		default:
			r.wordings = append(r.wordings, line)
		}
	}
	return nil
}

func (g *grammar) choose(d dice, name string) *rule {
	var chosen *rule
	total := 0.0
	for _, r := range g.rules[name] {
		if total += r.weight; d.Float64()*total < r.weight {
			chosen = r
		}
	}
	return chosen
}

// listed reports whether a phrase, or one of its words, is in the named list.
func (g *grammar) listed(name string, phrases ...string) bool {
	return slices.ContainsFunc(g.lists[name], func(item string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return standsIn(item, phrase) })
	})
}

// swap returns one of the replacements of a word in a list of `word=one/another`, or else the word.
func (g *grammar) swap(d dice, name, word string) string {
	for _, item := range g.lists[name] {
		if replacements, ok := strings.CutPrefix(item, word+"="); ok {
			return pick(d, strings.Split(replacements, "/"))
		}
	}
	return word
}

var innermostChoice = regexp.MustCompile(`\([^()]*\)`)

// settle makes each (one|another) choice of a wording.
func settle(d dice, wording string) string {
	for innermostChoice.MatchString(wording) {
		wording = innermostChoice.ReplaceAllStringFunc(wording, func(choice string) string {
			return pick(d, strings.Split(choice[1:len(choice)-1], "|"))
		})
	}
	return wording
}
