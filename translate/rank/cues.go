package rank

import (
	"slices"
	"strings"

	"askproxy/translate/link"
)

// cue is words of a question that usually call for one of some plan words. It decides nothing: it is two features,
// whose weights are fitted like any other.
type cue struct {
	unmet, unasked string // the features' names
	said           []string
	asksFor, metBy []string // a word that it asks for is suspect without it; others can meet it too
}

func newCue(name, said, asksFor, alsoMetBy string) cue {
	return cue{"unmet " + name, "unasked " + name, strings.Fields(said), strings.Fields(asksFor), strings.Fields(asksFor + " " + alsoMetBy)}
}

var cues = []cue{
	newCue("negation", "not no never without t non none nobody except excluding neither nor missing other outside dont havent hasnt arent isnt didnt",
		"<> NO NOT_IN EXCEPT NOT_CONTAINS", "FALSE NULL <= >= ZERO EVERY"),
	newCue("average", "average avg mean typical typically averages", "AVG", "/"),
	newCue("share", "percent percentage % share proportion fraction ratio pct", "PERCENT SHARE GROWTH", "/"),
	newCue("count", "many count counts number", "", "COUNT COUNT_DISTINCT COUNT_ROWS SUM"),
	newCue("sum", "total totals sum much altogether combined", "", "SUM COUNT COUNT_DISTINCT"),
	newCue("distinct", "distinct different unique", "COUNT_DISTINCT DISTINCT", ""),
	newCue("least", "min minimum lowest smallest least fewest cheapest shortest worst bottom earliest", "", "MIN ASC >="),
	newCue("most", "max maximum highest largest biggest most greatest longest best top latest", "", "MAX DESC <="),
	newCue("above", "over above more greater higher larger bigger longer exceeding after later >", "", "> >= <= <"),
	newCue("below", "under below less fewer lower smaller shorter cheaper before earlier <", "", "< <= >= >"),
	newCue("alternative", "or either", "", "OR UNION >= <= NO NOT_IN"),
	newCue("comparison", "vs versus compare compared against", "", "FILTERED OR GROWTH CHANGE"),
	newCue("month", "monthly month months", "", "MONTH MONTH_NAME MONTHS"),
	newCue("day", "daily day days weekday", "", "DAY WEEKDAY DAYS"),
	newCue("other time", "yearly year annual weekly week quarterly quarter hourly hour", "", "YEAR YEARS WEEK QUARTER HOUR HOURS WEEKDAY"),
}

// cueFeatures takes the words that are not part of a literal or a name.
func cueFeatures(written []string, q *link.Question, used []bool) Features {
	writes := func(words []string) bool {
		return slices.ContainsFunc(written, func(word string) bool { return slices.Contains(words, word) })
	}
	var features Features
	for _, c := range cues {
		var said, free bool
		for i, w := range q.Words {
			if slices.Contains(c.said, w.Text) {
				said, free = true, free || !used[i]
			}
		}
		if free && !writes(c.metBy) {
			features = append(features, Measure(c.unmet, 1).Fault())
		}
		if !said && writes(c.asksFor) {
			features = append(features, Measure(c.unasked, 1).Fault())
		}
	}
	return features
}
