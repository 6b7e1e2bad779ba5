package rank

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
)

// Trial is the candidates for one question whose answer is known. Any number of them may be right.
type Trial struct {
	Candidates []Features
	Right      []bool
}

// Fit returns the weights under which the right candidates, or else "none of these", are likeliest.
func Fit(trials []Trial) Weights {
	const (
		rounds = 20
		rate   = 0.15
	)
	faults := map[string]bool{}
	for _, t := range trials {
		for _, f := range slices.Concat(t.Candidates...) {
			faults[f.Name] = f.fault
		}
	}
	// Adagrad, a trial at a time, which leaves the weight of a rare feature small. The result is the later rounds' mean.
	w, squares, mean, dice := Weights{}, Weights{}, Weights{}, rand.New(rand.NewPCG(1, 1))
	for round := range 2 * rounds {
		for _, i := range dice.Perm(len(trials)) {
			for name, slope := range w.slope(trials[i]) {
				squares[name] += slope * slope
				if w[name] += rate * slope / math.Sqrt(squares[name]+1); w[name] > 0 && faults[name] {
					w[name] = 0
				}
			}
		}
		for name := range w {
			mean[name] += w[name] * float64(count(round >= rounds)) / rounds
		}
	}
	for name := range mean {
		mean[name] = math.Round(mean[name]*1000) / 1000
	}
	return mean
}

// slope is the gradient of the trial's log-likelihood.
func (w Weights) slope(t Trial) Weights {
	shares, right, slope := w.softmax(t.Candidates), 0.0, Weights{}
	for i, share := range shares {
		right += share * float64(count(t.Right[i]))
	}
	for i, features := range t.Candidates {
		pull := -shares[i]
		if t.Right[i] {
			pull += shares[i] / right
		}
		for _, f := range features {
			slope[f.Name] += pull * f.Value
		}
	}
	return slope
}

// Summary gives the share of trials that are right by their first candidate and by any, and then
// the shares that are right and wrong at some thresholds of confidence.
func (w Weights) Summary(trials []Trial) string {
	thresholds := [...]float64{0, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9}
	var first, some int
	var right, wrong [len(thresholds)]int
	for _, t := range trials {
		if shares := w.softmax(t.Candidates); len(shares) > 0 {
			best := slices.Index(shares, slices.Max(shares))
			first, some = first+count(t.Right[0]), some+count(slices.Contains(t.Right, true))
			for i, threshold := range thresholds {
				right[i] += count(shares[best] >= threshold && t.Right[best])
				wrong[i] += count(shares[best] >= threshold && !t.Right[best])
			}
		}
	}
	percent := func(n int) float64 { return 100 * float64(n) / float64(len(trials)) }
	text := fmt.Sprintf("%5d questions: first %.1f%%, any %.1f%%; right/wrong", len(trials), percent(first), percent(some))
	for i, threshold := range thresholds {
		text += fmt.Sprintf(" at %g: %.1f/%.1f", threshold, percent(right[i]), percent(wrong[i]))
	}
	return text
}
