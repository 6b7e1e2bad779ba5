package period

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

var wednesday = time.Date(2024, time.May, 15, 10, 30, 45, 0, time.UTC)

type example struct{ text, mention, from, to, reading string }

func examples(t *testing.T) []example {
	data, err := os.ReadFile("testdata/periods.txt")
	if err != nil {
		t.Fatal(err)
	}
	var all []example
	for _, line := range strings.Split(strings.TrimSpace(string(data)), "\n")[1:] {
		cells := strings.Split(line, " | ")
		before, rest, _ := strings.Cut(strings.TrimSpace(cells[0]), "[")
		mention, after, _ := strings.Cut(rest, "]")
		all = append(all, example{before + mention + after, mention, cells[1], cells[2], cells[3]})
	}
	return all
}

type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func only(t failer, text string) Mention {
	t.Helper()
	found := Find(text)
	if len(found) != 1 {
		t.Fatalf("Find(%q) gave %q, want one mention", text, mentions(text))
	}
	return found[0]
}

func mentions(text string) []string {
	var all []string
	for _, m := range Find(text) {
		all = append(all, text[m.Start:m.End])
	}
	return all
}

func TestExamples(t *testing.T) {
	for _, want := range examples(t) {
		t.Run(want.text, func(t *testing.T) {
			m := only(t, want.text)
			from, to := m.Period.Span(wednesday)
			got := example{want.text, want.text[m.Start:m.End], stamp(from), stamp(to), m.Period.String()}
			if got != want || m.Ambiguous != "" {
				t.Errorf("got %q %s\nwant %q", got, m.Ambiguous, want)
			}
		})
	}
}

func TestWhatIsAPeriod(t *testing.T) {
	for text, want := range map[string]string{
		"May I see who may have left":             "",
		"orders that may be late":                 "",
		"the top 5 may surprise you":              "",
		"who will march behind Jan":               "",
		"over $2000, 2000.50, 2,000 or 2000%":     "",
		"invoice INV-2024 or A2024 or 2024b":      "",
		"1899 or 2101":                            "",
		"sales on Monday by month and by year":    "",
		"last name and first order":               "",
		"a second order":                          "",
		"a quarter of all orders":                 "",
		"version 1.2.3 at 10.1.10.20":             "",
		"last 99999 years":                        "",
		"Monday last May":                         "last May",
		"in their first 30 days":                  "",
		"1/2 of all orders":                       "",
		"between 5 and 10":                        "",
		"2023 and 2024":                           "2023|2024",
		"2022,2023":                               "2022|2023",
		"compare 2023 to 2024":                    "2023|2024",
		"this year vs last year":                  "this year|last year",
		"march vs may":                            "march|may",
		"orders in 2023 may be late":              "2023",
		"in May 5 customers":                      "May 5",
		"in March 30 days late":                   "March|30 days",
		"Q1 2023 Q1 2024":                         "Q1 2023|Q1 2024",
		"customers from Spain from 2023":          "2023",
		"5 to 10 days":                            "10 days",
		"signed up last year in the last 30 days": "last year|last 30 days",
	} {
		if got := strings.Join(mentions(text), "|"); got != want {
			t.Errorf("Find(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestDoubtsAreSpelledOut(t *testing.T) {
	for text, want := range map[string]string{
		"on 03/04/2024":                 `"03/04/2024" could be March 4 or April 3. Write 2024-03-04 or 2024-04-03.`,
		"from 1/2/2024 to 2024-06-01":   "could be January 2 or February 1",
		"03/04/2024 10:00":              "could be March 4 or April 3",
		"February 30, 2024":             "is not in the calendar",
		"2023-02-29":                    "is not in the calendar",
		"2024-13-45":                    "is not in the calendar",
		"0/0/2024":                      "is not in the calendar",
		"FY2024":                        "is fiscal",
		"fiscal year 2024":              "is fiscal",
		"on 3/4":                        "could be March 4 or April 3",
		"the same period last year":     "which part of the year",
		"Feb 29":                        "Add the year",
		"from 2024-01-01 to 2024-04-31": "is not in the calendar",
	} {
		if got := only(t, text).Ambiguous; !strings.Contains(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestListsShareAYear(t *testing.T) {
	for text, want := range map[string]string{
		"in july and august 2005":    "2005-07 2005-08",
		"Jan, Feb, and Mar 2023":     "2023-01 2023-02 2023-03",
		"Q1 vs. Q2 last year":        "2023-01 2023-04",
		"Q1 2021 or Q2":              "2021-01 2021-04",
		"December and January 2022":  "2021-12 2022-01",
		"March vs March last year":   "2024-03 2023-03",
		"in March, joined June 2020": "2024-03 2020-06",
	} {
		var got []string
		for _, m := range Find(text) {
			from, _ := m.Period.Span(wednesday)
			got = append(got, from.Format("2006-01"))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestKinds(t *testing.T) {
	type kind struct {
		first, last      string
		rolling, instant bool
	}
	for text, want := range map[string]kind{
		"2024":              {first: "2024", last: "2024"},
		"the 1990s":         {first: "1990", last: "1999"},
		"from 2022 to 2023": {first: "2022", last: "2023"},
		"last year":         {first: "YEAR(CURDATE()) - 1", last: "YEAR(CURDATE()) - 1"},
		"March 2024":        {},
		"2023 to date":      {},
		"March":             {},
		"last March":        {},
		"two years":         {rolling: true},
		"next 3 days":       {},
		"today at noon":     {instant: true},
	} {
		p := only(t, text).Period
		got := kind{rolling: p.Rolling(), instant: p.Instant()}
		got.first, got.last, _ = p.Years()
		if got != want {
			t.Errorf("%q: got %+v, want %+v", text, got, want)
		}
	}
}

func TestSQLIsLiteralOrRelative(t *testing.T) {
	for text, want := range map[string][2]string{
		"Q2 2024":      {"'2024-04-01'", "'2024-07-01'"},
		"last 30 days": {"CURDATE() - INTERVAL 30 DAY", "CURDATE() + INTERVAL 1 DAY"},
	} {
		if p := only(t, text).Period; p.From() != want[0] || p.To() != want[1] {
			t.Errorf("%q: got %s to %s, want %q", text, p.From(), p.To(), want)
		}
	}
}

func TestWeekdays(t *testing.T) {
	for text, want := range map[string][]int{
		"Mondays": {0}, "sat": {5}, "the weekend": {5, 6}, "weekdays": {0, 1, 2, 3, 4}, "Sun or TUES": {1, 6},
		"Fri-Mon": {0, 4, 5, 6}, "between Monday and Wednesday": {0, 1, 2}, "holidays": nil,
	} {
		if got := Weekdays(text); !slices.Equal(got, want) {
			t.Errorf("Weekdays(%q) = %v, want %v", text, got, want)
		}
	}
}

func TestMonth(t *testing.T) {
	for text, want := range map[string]int{"may": 5, "Sept.": 9, "DECEMBER": 12, "marching": 0} {
		if got, ok := Month(text); got != want || ok != (want > 0) {
			t.Errorf("Month(%q) = %d, %t, want %d", text, got, ok, want)
		}
	}
}

func TestClock(t *testing.T) {
	for text, want := range map[string]string{
		"6pm": "18:00:00", "18:30": "18:30:00", "noon": "12:00:00", "12 AM": "00:00:00", "12:15 p.m.": "12:15:00",
		"6.30pm": "18:30:00", "7:05:09": "07:05:09", "9 o’clock": "09:00:00", "18": "", "25:10": "", "10:75": "", "6.30": "",
	} {
		if got, ok := Clock(text); got != want || ok != (want != "") {
			t.Errorf("Clock(%q) = %q, %t, want %q", text, got, ok, want)
		}
	}
}

func anyDay(t *rapid.T) time.Time {
	return midnight(1970, time.January, 1).AddDate(0, 0, rapid.IntRange(0, 35000).Draw(t, "days"))
}

func TestEverySpellingOfADay(t *testing.T) {
	layouts := rapid.SampledFrom([]string{
		"2006-01-02", "2006/1/2", "2.1.2006", "January 2, 2006", "2 Jan 2006", "Mon, 02 Jan 2006", "02-Jan-06", "02Jan2006",
	})
	rapid.Check(t, func(t *rapid.T) {
		want := anyDay(t)
		m := only(t, "orders on "+want.Format(layouts.Draw(t, "layout"))+"?")
		if from, to := m.Period.Span(wednesday); !from.Equal(want) || !to.Equal(want.AddDate(0, 0, 1)) || m.Ambiguous != "" {
			t.Fatalf("got %s to %s %s, want %s", from, to, m.Ambiguous, want)
		}
	})
}

func TestADayWithNoYearIsTheLatest(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		now, named := anyDay(t), midnight(2023, time.January, rapid.IntRange(1, 365).Draw(t, "day"))
		want := midnight(now.Year(), named.Month(), named.Day())
		if want.After(now) {
			want = want.AddDate(-1, 0, 0)
		}
		if got, _ := only(t, named.Format("January 2")).Period.Span(now); !got.Equal(want) {
			t.Fatalf("on %s got %s, want %s", now, got, want)
		}
	})
}

// anyText strings together the words that the rules look for.
func anyText(t *rapid.T) string {
	words := rapid.SampledFrom(strings.Fields("last next this past first second half of the to and between from ago a " +
		"week month quarter year days hours may March dec Monday weekend today now 0 1 5 15 31 2024 1999 Q1 h ytd full " +
		"same time on end so far pm noon , - / . : ' 1.5 couple in É \xff"))
	var text strings.Builder
	for _, word := range rapid.SliceOfN(words, 1, 12).Draw(t, "words") {
		text.WriteString(word + rapid.SampledFrom([]string{" ", " ", " ", ""}).Draw(t, "gap"))
	}
	return text.String()
}

func TestAnyTextGivesSoundMentions(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, end := anyText(t), 0
		for _, m := range Find(text) {
			if m.Start < end || m.End <= m.Start || m.End > len(text) || m.Period.String() == "" || m.Period.From() == "" {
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
