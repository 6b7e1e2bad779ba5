package business

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// askWritten fills the slots of the domain's next free question. It goes through all before it repeats one.
func (db *database) askWritten() (draft, error) {
	if len(db.unasked) == 0 {
		db.unasked = shuffled(db.dice, filter(db.questions, db.answers))
	}
	if len(db.unasked) == 0 {
		return db.compose()
	}
	w := db.unasked[0]
	db.unasked = db.unasked[1:]
	for range subjectTries {
		a := &asking{database: db}
		turns, spans, ok := a.fill(w)
		if !ok {
			continue
		}
		plan := planToken.ReplaceAllStringFunc(w.plan, func(token string) string {
			if n, err := strconv.Atoi(token[1:]); err == nil && token[0] == '$' {
				return spans[n-1]
			}
			return token
		})
		family := map[string]string{"WRITE": "write", "OFF_TOPIC": "off-topic", "MISSING": "missing"}[strings.Fields(plan)[0]]
		if w.follows != nil {
			family = "follow-up"
		}
		return draft{turns: turns, plan: plan, family: cmp.Or(family, "written"), written: true}, nil
	}
	return draft{}, fmt.Errorf("domains/%s:%d: too few values to fill the slots", db.name, w.line)
}

// answers reports whether the database kept every column that the question needs.
func (db *database) answers(w *written) bool {
	if w == nil {
		return true
	}
	names := slices.Concat(planToken.FindAllString(w.plan, -1), slotPattern.FindAllString(w.wordings[0], -1))
	for i, name := range names {
		_, c := db.item(strings.Trim(name, "{}"))
		// The lines of a document give the sum of its totals, but not one total.
		unstored := c != nil && c.name == "total" && c.formula != "" && name[0] != '{' && names[i-1] != "SUM"
		if c != nil && c.absent || unstored {
			return false
		}
	}
	return db.answers(w.follows)
}

// fill returns the conversation up to w, and the spans of its slots.
func (a *asking) fill(w *written) (turns, spans []string, ok bool) {
	if w == nil {
		return nil, nil, true
	}
	if turns, spans, ok = a.fill(w.follows); !ok {
		return nil, nil, false
	}
	wording := pick(a.dice, w.wordings)
	slots := slotPattern.FindAllString(w.wordings[0], -1)
	for i, slot := range slots {
		kind := a.slotKind(slot, wording, slots, i, w.plan)
		t, c := a.item(strings.Trim(slot, "{}"))
		p := a.about(&part{table: t, column: c}).lookUp(kind)
		if p == nil {
			return nil, nil, false
		}
		wording, spans = strings.Replace(wording, slot, p.text, 1), append(spans, p.plan)
	}
	return append(turns, wording), spans, true
}

// slotKind returns the variable of the wordings that fills the ith slot.
func (a *asking) slotKind(slot, wording string, slots []string, i int, plan string) string {
	twice := len(filter(slots, func(other string) bool { return other == slot })) > 1
	before, _, _ := strings.Cut(strings.ToLower(wording), slot)
	after := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.HasSuffix(" "+before, " "+word+" ") })
	}
	switch _, c := a.item(strings.Trim(slot, "{}")); {
	case slot == "{n}":
		return "n"
	case slot == "{in period}":
		return "during"
	case slot == "{period}" && twice:
		return "side"
	case slot == "{period}" && after("in"):
		return "named_period"
	case slot == "{period}" && after("since", "before", "after", "until", "by"):
		return "moment"
	case slot == "{period}":
		return "period"
	case c == nil:
		return "name"
	case c.numeric() && twice && strings.Contains(plan, "BETWEEN") && slices.Index(slots, slot) == i:
		return "low"
	case c.numeric() && twice && strings.Contains(plan, "BETWEEN"):
		return "high"
	}
	return "value"
}
