package eval

import (
	"math"
	"regexp"
	"slices"
	"strings"
)

var sqlToken = regexp.MustCompile(`'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|` + "`[^`]*`" + `|\d+\.\d+|[\pL\pN_$]+|<=|>=|<>|!=|\S`)

// tokens splits SQL so that spacing, the kind of quote, and letter case outside strings make no difference.
func tokens(query string) []string {
	all := sqlToken.FindAllString(query, -1)
	for i, token := range all {
		switch {
		case token == "!=":
			all[i] = "<>"
		case len(token) > 1 && (token[0] == '\'' || token[0] == '"'):
			all[i] = "'" + token[1:len(token)-1] + "'"
		default:
			all[i] = strings.ToLower(strings.Trim(token, "`"))
		}
	}
	return all
}

const maxGram = 4

// likeness sums how closely the text of answers follows their references.
type likeness struct {
	answers, exact          int
	length, referenceLength int
	matched, grams          [maxGram]int
}

func (l *likeness) add(answer string, references []string) {
	got := tokens(answer)
	allowed, closest, exact := map[gram]int{}, math.MaxInt, false
	distance := func(n int) int { return max(n-len(got), len(got)-n) }
	for _, reference := range references {
		want := tokens(reference)
		exact = exact || slices.Equal(got, want)
		if d := distance(len(want)) - distance(closest); d < 0 || d == 0 && len(want) < closest {
			closest = len(want)
		}
		for g, count := range grams(want) {
			allowed[g] = max(allowed[g], count)
		}
	}
	for g, count := range grams(got) {
		l.grams[g.n-1] += count
		l.matched[g.n-1] += min(count, allowed[g])
	}
	l.answers, l.length, l.referenceLength = l.answers+1, l.length+len(got), l.referenceLength+closest
	if exact {
		l.exact++
	}
}

type gram struct {
	n     int
	words [maxGram]string
}

func grams(words []string) map[gram]int {
	counts := map[gram]int{}
	for i := range words {
		for n := 1; n <= min(maxGram, len(words)-i); n++ {
			g := gram{n: n}
			copy(g.words[:], words[i:i+n])
			counts[g]++
		}
	}
	return counts
}

// bleu is BLEU-4 over the whole set, with no smoothing, from 0 to 100.
func (l *likeness) bleu() float64 {
	log := min(0, 1-float64(l.referenceLength)/float64(l.length))
	for n := range maxGram {
		if l.matched[n] == 0 {
			return 0
		}
		log += math.Log(float64(l.matched[n])/float64(l.grams[n])) / maxGram
	}
	return 100 * math.Exp(log)
}
