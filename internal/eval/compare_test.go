package eval

import (
	"database/sql"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// parse reads rows written as "a,1;b,2".
func parse(text string) table {
	var t table
	for row := range strings.SplitSeq(text, ";") {
		values := strings.Split(row, ",")
		if t.rows++; t.columns == nil {
			t.columns = make([][]cell, len(values))
		}
		for i, value := range values {
			t.columns[i] = append(t.columns[i], newCell(sql.NullString{String: value, Valid: value != "NULL"}))
		}
	}
	return t
}

func TestValues(t *testing.T) {
	for same, pairs := range map[bool][][2]string{
		true: {
			{"5", "5.00"}, {"0.33", "0.3333"}, {"0.6667", "0.6666666666666666"}, {"0.30000000000000004", "0.3"},
			{"1e21", "1000000000000000000000"}, {"Paris", "PARIS "}, {"2024-05-01", "2024-05-01 00:00:00"}, {"NULL", "NULL"},
		},
		false: {
			{"NULL", ""}, {"NULL", "0"}, {"007", "7"}, {"10.01", "10.02"}, {"5", "5.004"}, {"0.3", "0.3333"}, {"100", "1"},
			{"9007199254740993", "9007199254740992"}, {"1000000.50", "1000000.75"}, {"2024-05-01", "2024-05-01 00:00:01"},
		},
	} {
		for _, pair := range pairs {
			a, b := parse(pair[0]).columns[0][0], parse(pair[1]).columns[0][0]
			if a.equal(b) != same || b.equal(a) != same {
				t.Errorf("%q: want equal to be %t", pair, same)
			}
		}
	}
}

func TestRows(t *testing.T) {
	for _, c := range []struct {
		got, want string
		keys      []int
		extra     bool
		why       string
	}{
		{got: "2,b;1,a", want: "a,1;b,2"},
		{got: "a,2;b,1", want: "a,1;b,2", why: "different values"},
		{got: "a;a;b", want: "a;b;b", why: "different values"},
		{got: "a;a", want: "a", why: "rows: 2, expected 1"},
		{got: "a", want: "a,1", extra: true, why: "columns: 1, expected 2"},
		{got: "1,2", want: "1,1", why: "different values"},
		{got: "b;a", want: "a;b", keys: []int{0}, why: "another order"},
		{got: "b,1;a,1;c,2", want: "a,1;b,1;c,2", keys: []int{1}},
		{got: "7,a", want: "a", why: "--extra-columns"},
		{got: "7,a", want: "a", extra: true},
		{got: "1,2,x;2,1,y", want: "2,1,x;1,2,y"},
		{got: "0.331,9.5;0.334,1.5", want: "0.33,9.5;0.33,1.5"},
	} {
		why := reference{parse(c.want), c.keys}.difference(parse(c.got), c.extra)
		if !strings.Contains(why, c.why) || (why == "") != (c.why == "") {
			t.Errorf("%+v: got %q", c, why)
		}
	}
}

func TestShufflingIsRightAndChangingIsWrong(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		width := rapid.IntRange(1, 5).Draw(t, "width")
		rows := rapid.SliceOfN(rapid.SliceOfN(rapid.IntRange(0, 2), width, width), 1, 8).Draw(t, "rows")
		write := func(rows [][]int, columns []int) table {
			var lines []string
			for _, row := range rows {
				var cells []string
				for _, c := range columns {
					cells = append(cells, fmt.Sprint(row[c]))
				}
				lines = append(lines, strings.Join(cells, ","))
			}
			return parse(strings.Join(lines, ";"))
		}
		want := reference{table: write(rows, indexes(width))}
		rows, columns := rapid.Permutation(rows).Draw(t, "order"), rapid.Permutation(indexes(width)).Draw(t, "columns")
		if why := want.difference(write(rows, columns), false); why != "" {
			t.Fatal(why)
		}
		rows[0][0]++
		if want.difference(write(rows, columns), false) == "" {
			t.Fatal("a changed value went unnoticed")
		}
	})
}

func TestSortKeys(t *testing.T) {
	for query, want := range map[string][]int{
		"SELECT a, b FROM t": nil,
		"SELECT a, 'order by' FROM (SELECT a FROM t ORDER BY a) s":  nil,
		"SELECT a, RANK() OVER (ORDER BY a) FROM t":                 nil,
		"(SELECT a, b FROM t ORDER BY a LIMIT 1) UNION SELECT 1, 2": nil,
		"SELECT a, b FROM t UNION SELECT 1, 2 ORDER BY b":           {1},
		"(SELECT a, b FROM t ORDER BY b)":                           {1},
		"SELECT a, b FROM t ORDER BY 2 DESC":                        {1},
		"SELECT a, SUM(b) FROM t GROUP BY a ORDER BY sum(B)":        {1},
		"SELECT a AS b, b AS a FROM t ORDER BY a":                   {1},
		"SELECT a, b FROM t ORDER BY c":                             {0, 1},
		"SELECT * FROM t ORDER BY a":                                {0, 1},
	} {
		if got, err := sortKeys(query, "", 2); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %v, %v, want %v", query, got, err, want)
		}
	}
}

func TestLikeness(t *testing.T) {
	for _, c := range []struct {
		answer     string
		references []string
		exact      int
		bleu       float64
	}{
		{"SELECT `a` FROM t WHERE b<>'X'", []string{"SELECT 1", `select a from T where b != "X"`}, 1, 100},
		{"a b c d 'x'", []string{"a b c d 'X'"}, 0, 100 * math.Pow(4./5*3/4*2/3*1/2, .25)},
		{"a b c d", []string{"a b c d e f"}, 0, 100 * math.Exp(1-6./4)},
		{"a a a a a", []string{"a a a a b"}, 0, 100 * math.Pow(4./5*3/4*2/3*1/2, .25)},
		{"", []string{"a b c d"}, 0, 0},
	} {
		var l likeness
		if l.add(c.answer, c.references); l.exact != c.exact || !(math.Abs(l.bleu()-c.bleu) < 1e-9) {
			t.Errorf("%+v: got exact %d, BLEU %f", c, l.exact, l.bleu())
		}
	}
}

func TestLatency(t *testing.T) {
	var times []time.Duration
	for ms := 200; ms > 0; ms-- {
		times = append(times, time.Duration(ms)*time.Millisecond)
	}
	if got, want := latency(times), (Latency{100, 180, 198, 200}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}
