package rank

import (
	"slices"

	"askproxy/translate/link"
	"askproxy/translate/plan"
)

// poolNames gives a candidate the confidence of later ones that show a row where it shows the name or every column,
// or the other way round.
// Those are one answer, however unsure the model is of its form.
func poolNames(candidates []*Candidate) (pooled []*Candidate) {
	var forms [][]plan.Action // of the pooled
	for _, c := range candidates {
		var form []plan.Action
		if c.Plan != nil {
			form = byNames(c.Plan)
		}
		if i := slices.IndexFunc(forms, func(other []plan.Action) bool { return form != nil && slices.Equal(other, form) }); i >= 0 {
			pooled[i].Confidence += c.Confidence
		} else {
			pooled, forms = append(pooled, c), append(forms, form)
		}
	}
	return surestFirst(pooled)
}

// byNames returns a plan's actions, with each row that it selects, whole or not, replaced by that row's name.
func byNames(root *plan.Node) (actions []plan.Action) {
	for _, a := range root.Actions() {
		if a.Word != nil && a.Word.Name == "ALL" {
			continue
		}
		last := len(actions) - 1
		if a.Table == nil || a.Column != nil || len(a.Table.Label) == 0 || actions[last].Word == nil || actions[last].Word.Name != "SELECT" {
			actions = append(actions, a)
			continue
		}
		clause := actions[last]
		actions = actions[:last]
		for _, c := range a.Table.Label {
			actions = append(actions, clause, plan.Action{Item: link.Of(c)})
		}
	}
	return actions
}
