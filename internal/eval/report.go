package eval

import (
	"cmp"
	"slices"
	"time"
)

// Tally counts the verdicts on scored questions.
type Tally struct {
	Questions int `json:"questions"`
	Right     int `json:"right"`
	Wrong     int `json:"wrong"`
	Declined  int `json:"declined"`
	Failed    int `json:"failed"`
}

// Latency is nearest-rank percentiles, in milliseconds.
type Latency struct {
	P50 float64 `json:"p50"`
	P90 float64 `json:"p90"`
	P99 float64 `json:"p99"`
	Max float64 `json:"max"`
}

// Report is the figures of a run. Shares are percentages.
type Report struct {
	Total           Tally            `json:"total"`
	Categories      map[string]Tally `json:"categories"`
	Unscored        int              `json:"unscored"`
	EmptyReferences int              `json:"empty_references"`
	Accuracy        float64          `json:"accuracy"`
	RightOfAnswered float64          `json:"right_of_answered"`
	// ExactMatch and BLEU cover the questions that have a reference. A decline counts as an empty answer.
	ExactMatch  float64  `json:"exact_match"`
	BLEU        float64  `json:"bleu"`
	Translation Latency  `json:"translation_ms"`
	Query       Latency  `json:"query_ms"`
	Results     []Result `json:"results"`
}

const noCategory = "(none)"

// Summarise works out the figures.
func Summarise(results []Result) Report {
	report := Report{Categories: map[string]Tally{}, Results: results}
	var text likeness
	var answered Tally
	var translations, queries []time.Duration
	for _, r := range results {
		if r.Verdict == Unscored {
			report.Unscored++
			continue
		}
		category := cmp.Or(r.Category, noCategory)
		report.Total, report.Categories[category] = report.Total.with(r.Verdict), report.Categories[category].with(r.Verdict)
		translations = append(translations, r.Translation)
		if r.Answer != "" {
			answered = answered.with(r.Verdict)
		}
		if r.Query > 0 {
			queries = append(queries, r.Query)
		}
		if r.SQL != "" {
			text.add(r.Answer, r.References())
		}
		if r.EmptyReference {
			report.EmptyReferences++
		}
	}
	report.Accuracy, report.RightOfAnswered = report.Total.accuracy(), answered.accuracy()
	report.ExactMatch, report.BLEU = percent(text.exact, text.answers), text.bleu()
	report.Translation, report.Query = latency(translations), latency(queries)
	return report
}

func (t Tally) with(v Verdict) Tally {
	t.Questions++
	switch v {
	case Right:
		t.Right++
	case Wrong:
		t.Wrong++
	case Declined:
		t.Declined++
	case Failed:
		t.Failed++
	}
	return t
}

func (t Tally) accuracy() float64 { return percent(t.Right, t.Questions) }

func percent(part, whole int) float64 { return 100 * float64(part) / float64(max(whole, 1)) }

func latency(times []time.Duration) Latency {
	if len(times) == 0 {
		return Latency{}
	}
	slices.Sort(times)
	at := func(p int) float64 { return float64(times[(len(times)*p+99)/100-1].Microseconds()) / 1000 }
	return Latency{at(50), at(90), at(99), at(100)}
}
