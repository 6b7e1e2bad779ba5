package plan

import (
	"fmt"
	"regexp"
	"strings"

	"askproxy/schema"
	"askproxy/translate/link"
)

var textToken = regexp.MustCompile(`"[^"]*"|\S+`)

// Parse reads a plan written as text, in which each span is quoted from the question.
func Parse(text string, q *link.Question) (*Node, error) {
	var actions []Action
	for _, token := range textToken.FindAllString(text, -1) {
		if word, ok := byName[token]; ok {
			actions = append(actions, Action{Word: word})
			continue
		}
		if quoted, ok := strings.CutPrefix(token, `"`); ok {
			span, found := q.Find(strings.TrimSuffix(quoted, `"`))
			if !found {
				return nil, fmt.Errorf("the question does not hold %s", token)
			}
			actions = append(actions, Action{Token: span.First}, Action{Token: span.Last})
			continue
		}
		table, column, _ := strings.Cut(token, ".")
		item, found := findItem(q.Schema, table, column)
		if !found {
			return nil, fmt.Errorf("%s is no plan word, table or column", token)
		}
		actions = append(actions, Action{Item: item})
	}
	return Build(actions)
}

// findItem looks up a table, or a column of it.
func findItem(s *schema.Schema, table, column string) (link.Item, bool) {
	t := s.Table(table)
	if t == nil {
		return link.Item{}, false
	}
	return link.Item{Table: t, Column: t.Column(column)}, column == "" || t.Column(column) != nil
}

// Format writes a plan as the text that Parse reads.
func (n *Node) Format(q *link.Question) string {
	var parts []string
	actions := n.Actions()
	for i := 0; i < len(actions); i++ {
		switch action := actions[i]; {
		case action.Word != nil:
			parts = append(parts, action.Word.Name)
		case action.Table != nil:
			parts = append(parts, action.String())
		default:
			i++
			parts = append(parts, `"`+q.Quote(link.Span{First: action.Token, Last: actions[i].Token})+`"`)
		}
	}
	return strings.Join(parts, " ")
}
