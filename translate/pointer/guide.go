package pointer

import (
	"math"

	"askproxy/translate/narrow"
	"askproxy/translate/rank"
)

// doubtWeight is how much the judge's say in the choice of a table counts, beside the network's.
const doubtWeight = 1.2

// guided is a decoding that heeds the judge of a large schema's tables, when a plan first points into one.
type guided struct {
	*decoding
	doubts []float32 // for each item, or nil
}

func guide(d *decoding, in *Input, chances narrow.Chances) guided {
	g, best := guided{decoding: d}, 0.0
	for _, chance := range chances {
		best = max(best, chance)
	}
	for i := 0; i < len(in.items) && chances != nil; i++ {
		g.doubts = append(g.doubts, float32(doubtWeight*(surprise(chances[in.items[i].Table])-surprise(best))))
	}
	return g
}

// surprise is bounded, since the judge is not always right.
func surprise(chance float64) float64 { return -math.Log(0.005 + 0.995*chance) }

// Scores implements beam.Model.
func (g guided) Scores(paths []path) ([][]float32, error) {
	scores, err := g.decoding.Scores(paths)
	if err != nil || g.doubts == nil {
		return scores, err
	}
	for i, row := range scores {
		first := paths[i].in.firstItem()
		for item, doubt := range g.doubts {
			if paths[i].used[first+item] == unused {
				row[wordChoices+first+item] -= doubt
			}
		}
		logSoftmax(row, func(int) bool { return true })
	}
	return scores, nil
}

// largeFeatures let confidence be fitted apart for large schemas, where scores hold the judge's doubts too.
func largeFeatures(score float64) rank.Features {
	return rank.Features{rank.Measure("large schema", 1), rank.Measure("large schema's score", score)}
}
