package rank

import (
	"fmt"
	"math"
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
		rounds  = 1500
		rate    = 0.5
		inertia = 0.9
		prior   = 1 // keeps the weight of a rare feature small, and counts for as much as one trial
	)
	w, speed, scale := Weights{}, Weights{}, Weights{}
	for range rounds {
		slope := Weights{}
		for _, t := range trials {
			w.addSlope(t, slope)
		}
		for name := range slope {
			g := (slope[name] - prior*w[name]) / float64(len(trials))
			speed[name], scale[name] = inertia*speed[name]+(1-inertia)*g, scale[name]+g*g
			w[name] += rate * speed[name] / math.Sqrt(scale[name]+1e-12)
		}
	}
	for name := range w {
		w[name] = math.Round(w[name]*1000) / 1000
	}
	return w
}

// addSlope adds the gradient of the trial's log-likelihood.
func (w Weights) addSlope(t Trial, slope Weights) {
	shares, right := w.softmax(t.Candidates), 0.0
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
}

// Summary gives the share of trials that are right by their first candidate, by the ranker's choice and by any
// candidate, and then the shares that are right and wrong at a threshold of confidence.
func (w Weights) Summary(trials []Trial, threshold float64) string {
	var first, ranked, some, right, wrong int
	for _, t := range trials {
		if shares := w.softmax(t.Candidates); len(shares) > 0 {
			best := slices.Index(shares, slices.Max(shares))
			first, ranked, some = first+count(t.Right[0]), ranked+count(t.Right[best]), some+count(slices.Contains(t.Right, true))
			right, wrong = right+count(shares[best] >= threshold && t.Right[best]), wrong+count(shares[best] >= threshold && !t.Right[best])
		}
	}
	percent := func(n int) float64 { return 100 * float64(n) / float64(len(trials)) }
	return fmt.Sprintf("%5d questions: first %.1f%%, ranked %.1f%%, any %.1f%%; at %g, right %.1f%% and wrong %.1f%%",
		len(trials), percent(first), percent(ranked), percent(some), threshold, percent(right), percent(wrong))
}
