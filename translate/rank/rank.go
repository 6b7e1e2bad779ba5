// Package rank orders a model's proposals, and gives each the probability that it is right.
//
// Each candidate gets a weighted sum of its features. A softmax over those sums, and a zero that stands for "none of
// these", is the confidence. The weights are fitted on databases that the model was not trained on.
package rank

import (
	"cmp"
	"math"
	"slices"

	"askproxy/translate/link"
	"askproxy/translate/plan"
)

// Proposal is a plan as a model scored it.
type Proposal struct {
	Plan    *plan.Node
	Score   float64 // log-probability
	Weakest float64 // that of its least likely step
}

// Candidate is one meaning, worded as the likeliest proposal that has it, and with the probability of them all.
type Candidate struct {
	Proposal
	*plan.Rendering
	Unused     Unused
	Features   Features
	Confidence float64
}

// Weights are by the names of the features.
type Weights map[string]float64

// Rank renders the proposals that are queries, merges those that mean the same, and returns them best first.
func (w Weights) Rank(q *link.Question, proposals []Proposal, sqlMode string) []*Candidate {
	var candidates []*Candidate
	for _, p := range slices.SortedStableFunc(slices.Values(proposals), func(a, b Proposal) int { return cmp.Compare(b.Score, a.Score) }) {
		rendering, err := plan.Render(p.Plan, q, sqlMode)
		if err != nil {
			continue
		}
		if i := slices.IndexFunc(candidates, func(c *Candidate) bool { return c.Meaning == rendering.Meaning }); i >= 0 {
			candidates[i].Score = math.Log(math.Exp(candidates[i].Score) + math.Exp(p.Score))
		} else {
			candidates = append(candidates, &Candidate{Proposal: p, Rendering: rendering})
		}
	}
	features := make([]Features, len(candidates))
	for i, c := range candidates {
		c.Unused = unusedBy(c, q)
		c.Features = featuresOf(c, q, candidates, proposals)
		features[i] = c.Features
	}
	for i, confidence := range w.softmax(features) {
		candidates[i].Confidence = confidence
	}
	return poolNames(surestFirst(candidates))
}

func surestFirst(candidates []*Candidate) []*Candidate {
	slices.SortStableFunc(candidates, func(a, b *Candidate) int { return cmp.Compare(b.Confidence, a.Confidence) })
	return candidates
}

func (w Weights) softmax(candidates []Features) []float64 {
	shares, total := make([]float64, len(candidates)), 1.0
	for i, features := range candidates {
		sum := 0.0
		for _, f := range features {
			sum += w[f.Name] * f.Value
		}
		shares[i] = math.Exp(min(sum, 50))
		total += shares[i]
	}
	for i := range shares {
		shares[i] /= total
	}
	return shares
}

// Refusal returns the likeliest proposal that begins with one of the given words, and the probability of them all.
func Refusal(proposals []Proposal, words ...string) (best Proposal, probability float64) {
	for _, p := range proposals {
		if p.Plan.Word != nil && slices.Contains(words, p.Plan.Word.Name) {
			if probability += math.Exp(p.Score); best.Plan == nil || p.Score > best.Score {
				best = p
			}
		}
	}
	return best, probability
}
