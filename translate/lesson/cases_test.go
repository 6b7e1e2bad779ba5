package lesson_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Each file of cases has a database of its own. A paragraph has lines that start with:
//
//	T  a lesson, which stays for the rest of the file
//	?  a question
//	=  a plan that the model proposes, best first
//	>  SQL that gives the right rows
//	!  or else a part of the decline
//	:  the reading
//	~  the question as the model gets it
//
// An indented line continues the one before.
func TestCases(t *testing.T) {
	files, err := filepath.Glob("testdata/*.txt")
	if err != nil || len(files) == 0 {
		t.Fatal("no cases: ", err)
	}
	for _, file := range files {
		shop := newShop(t)
		for paragraph := range strings.SplitSeq(strings.TrimSpace(contents(t, file)), "\n\n") {
			lines := map[byte][]string{}
			for line := range strings.SplitSeq(strings.ReplaceAll(paragraph, "\n  ", " "), "\n") {
				lines[line[0]] = append(lines[line[0]], line[2:])
			}
			shop.teach(lines['T']...)
			for _, question := range lines['?'] {
				t.Run(question, func(t *testing.T) {
					c := *shop
					c.t = t
					c.check(question, lines)
				})
			}
		}
	}
}

func (c *caller) check(question string, lines map[byte][]string) {
	if want := lines['!']; want != nil {
		c.declines(want[0], question, lines['=']...)
		return
	}
	answer, err := c.ask(question, lines['=']...)
	must(c.t, err)
	if got, want := c.rows(answer.SQL), c.rows(lines['>'][0]); !slices.Equal(got, want) || len(want) == 0 {
		c.t.Errorf("%s\n gave %q\n want %q", answer.SQL, got, want)
	}
	if want := lines[':']; want != nil && answer.Reading != want[0] {
		c.t.Errorf("the reading is %q, want %q", answer.Reading, want[0])
	}
	if want := lines['~']; want != nil && c.model.read != want[0] {
		c.t.Errorf("the model read %q, want %q", c.model.read, want[0])
	}
}
