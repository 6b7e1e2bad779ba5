package pointer

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"askproxy/schema"
	"askproxy/schema/schematest"
	"askproxy/translate/lesson"
)

// archives is too large to be offered whole, and all its tables are of a kind that narrowing leaves out.
func archives(suffix string) *schema.Schema {
	var text strings.Builder
	for i := range 40 {
		fmt.Fprintf(&text, "t%d%s\n", i, suffix)
	}
	return schematest.Define(text.String())
}

func TestOddQuestionsOnOddSchemasHaveSoundConfidences(t *testing.T) {
	m := load(t)
	schemas := map[string]*schema.Schema{
		"plain":     kennels,
		"wordless":  schematest.Define("`?`(`%` opaque, `-` int) `_`(`__` ['-', '\u0301'])"),
		"copies":    archives("_bak(id int pk, a, b, c, d)"),
		"views":     archives("(id int, a, b, c, d) view"),
		"empty log": archives("_log(id int pk, a, b, c, d) rows 0"),
	}
	questions := []string{
		"?", "???;;;", "🐕 🐕‍🦺", "\u0301", "\u200b", "a\u0301\u0301 '\u0301'", "\xff\xfe dogs \xc3", "\x00", `""`, "犬は何匹いますか", "ǅ İ ß ﬁ ½ ²",
		"top 99999999999999999999999 dogs", "dogs in the last 99999999999 years", "fee over 1e999 on 31/02/0000", "zzz",
		strings.Repeat("x", 1000), strings.Repeat("qz1 ", MaxWords),
	}
	for name, s := range schemas {
		t.Run(name, func(t *testing.T) {
			for _, question := range questions {
				if len(question) > 100 && name != "plain" && name != "empty log" {
					continue
				}
				t.Logf("%.40q", question)
				q := m.Index(s).Read(question)
				proposals, err := m.Propose(t.Context(), &lesson.Question{Question: q}, nil)
				if err != nil {
					t.Fatal(err)
				}
				total := 0.0
				for _, c := range m.Ranker().Rank(q, proposals) {
					total += c.Confidence
				}
				if math.IsNaN(total) || total > 1 {
					t.Errorf("the confidences add up to %v", total)
				}
			}
		})
	}
}
