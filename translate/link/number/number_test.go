package number

import (
	"math/big"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"pgregory.net/rapid"
)

func TestFind(t *testing.T) {
	for text, want := range map[string]string{
		"top 5 customers":                       "5=5",
		"below -3, or −0.25":                    "-3=-3|−0.25=-0.25",
		"minus five degrees":                    "minus five=-5",
		"negative reviews":                      "",
		"over 1,200.50.":                        "1,200.50=1200.5",
		"ids 1,2,3 or 10,20":                    "1=1|2=2|3=3|10=10|20=20",
		"₹1,00,000":                             "₹1,00,000=100000",
		"$1.5k or € 2M or -$4 or $-4":           "$1.5k=1500|€ 2M=2000000|-$4=-4|$-4=-4",
		"2 million and 1.2bn":                   "2 million=2000000|1.2bn=1200000000",
		"5kg, 10GB, 3 m":                        "5=5|10=10|3=3",
		"10-20 or 5%-7%":                        "10=10|20=20|5%=5%|7%=7%",
		"Q1 A100 SKU-7 x_1":                     "7=7",
		"007 010 0.10 .5 No.5":                  "007=7|010=10|0.10=0.1|.5=0.5|5=5",
		"1e6 2.5E-3 1e999":                      "1e6=1000000|2.5E-3=0.0025|1=1",
		"12345678901234567890.1234567890123":    "12345678901234567890.1234567890123=12345678901234567890.1234567890123",
		"Twenty-Five or ninety nine":            "Twenty-Five=25|ninety nine=99",
		"a dozen, two dozen, half a dozen":      "a dozen=12|two dozen=24|half a dozen=6",
		"a hundred and one":                     "a hundred and one=101",
		"two hundred and fifty thousand":        "two hundred and fifty thousand=250000",
		"one million two hundred thousand six":  "one million two hundred thousand six=1200006",
		"between one hundred and two hundred":   "one hundred=100|two hundred=200",
		"between one thousand and two thousand": "one thousand=1000|two thousand=2000",
		"between a hundred and two thousand":    "a hundred=100|two thousand=2000",
		"between five and ten":                  "five=5|ten=10",
		"half, half a million":                  "half=0.5|half a million=500000",
		"two and a half, four point two five":   "two and a half=2.5|four point two five=4.25",
		"once or twice":                         "once=1|twice=2",
		"a single order from a customer":        "a single=1",
		"a dollar or 50 cents":                  "a dollar=1|50 cents=0.5",
		"5 dollars and 5 cents or 6 dollars":    "5 dollars and 5 cents=5.05|6=6",
		"3rd, third, twenty-first":              "3rd=3|third=3|twenty-first=21",
		"15%, 15 percent, ten per cent":         "15%=15%|15 percent=15%|ten per cent=10%",
		"someone often phoned":                  "",
		"café 5\u00a0million":                   "5\u00a0million=5000000",
	} {
		var got []string
		for _, m := range Find(text) {
			got = append(got, text[m.Start:m.End]+"="+m.Value+map[bool]string{true: "%"}[m.Percent])
		}
		if strings.Join(got, "|") != want {
			t.Errorf("Find(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestGroupedDigitsKeepTheirValue(t *testing.T) {
	english := message.NewPrinter(language.English)
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.Int64().Draw(t, "n")
		found := Find(english.Sprintf("over %d, please", n))
		if len(found) != 1 || found[0].Value != big.NewInt(n).String() {
			t.Fatalf("got %+v", found)
		}
	})
}

func TestAnyTextGivesLiteralsInOrder(t *testing.T) {
	literal := regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?$`)
	pieces := rapid.SampledFrom(strings.Split("0|12|345|,|.|-| | | |$|%|e|k|a|and|half|point|one|twenty|hundred|million|cents|dollars|minus|É|\xff", "|"))
	rapid.Check(t, func(t *rapid.T) {
		text, end := strings.Join(rapid.SliceOf(pieces).Draw(t, "pieces"), ""), 0
		for _, m := range Find(text) {
			if m.Start < end || m.End <= m.Start || m.End > len(text) || !literal.MatchString(m.Value) {
				t.Fatalf("Find(%q) gave %+v", text, m)
			}
			end = m.End
		}
	})
}

func BenchmarkFind(b *testing.B) {
	for b.Loop() {
		Find("top 5 customers in Spain who spent more than $1,200 between March and May 2024")
	}
}
