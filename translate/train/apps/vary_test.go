package apps

import (
	"math/rand/v2"
	"testing"

	"askproxy/schema/schematest"
	"askproxy/translate/link"
)

func TestVariationsDifferInSizeAndKeepMostAnswers(t *testing.T) {
	app, dice := All()[0], rand.New(rand.NewPCG(1, 1))
	whole := len(schematest.Define(app.Definition).Tables)
	var fewer, more, asked, answered int
	for range 20 {
		index := link.IndexOf(app.Vary(dice), func(string) bool { return true })
		if n := len(index.Schema.Tables); n < whole {
			fewer++
		} else if n > whole {
			more++
		}
		for _, e := range app.Examples[:40] {
			if asked++; render(index.Read(e.Question), e.Plan) == nil {
				answered++
			}
		}
	}
	if fewer == 0 || more == 0 || 10*answered < 8*asked {
		t.Errorf("%d variations have fewer tables and %d more; %d of %d plans render", fewer, more, answered, asked)
	}
}
