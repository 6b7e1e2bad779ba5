package narrow

import (
	_ "embed"
	"slices"
	"strings"

	"askproxy/translate/link"
)

// How much of a word's own match a related word is worth.
const (
	synonymWorth      = 0.8
	abbreviationWorth = 0.7
	hintWorth         = 0.6
)

//go:embed synonyms.txt
var synonymLines string

// related is a phrase that a schema may use in place of the question's.
type related struct {
	stems []string
	worth float64
}

// synonyms are by the joined stems of one or two words.
var synonyms = func() map[string][]related {
	all := map[string][]related{}
	for line := range strings.Lines(synonymLines) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		from, to, hint := strings.Cut(line, ">")
		worth := hintWorth
		if !hint {
			to, worth = from, synonymWorth
		}
		for said := range strings.SplitSeq(from, ",") {
			key := stems(strings.Fields(said))
			for phrase := range strings.SplitSeq(to, ",") {
				if other := stems(strings.Fields(phrase)); !slices.Equal(key, other) {
					all[strings.Join(key, " ")] = append(all[strings.Join(key, " ")], related{other, worth})
				}
			}
		}
	}
	return all
}()

func stems(words []string) []string {
	found := make([]string, len(words))
	for i, word := range words {
		found[i] = link.Stem(word)
	}
	return found
}

func stemSet(words string) map[string]bool {
	set := map[string]bool{}
	for _, stem := range stems(strings.Fields(words)) {
		set[stem] = true
	}
	return set
}
