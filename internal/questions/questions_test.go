package questions

import (
	"encoding/csv"
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

const (
	plainJSON = `{"question": "sales in Köln, by day", "sql": "SELECT a, b FROM t", "alt_sql": ["SELECT 2"], "category": "dates", "db": "shop", "today": "2024-05-16"}
{"question": "delete it all"}
`
	plainCSV = `question,sql,alt_sql,category,db,today
"sales in Köln, by day","SELECT a, b FROM t",SELECT 2,dates,shop,2024-05-16
delete it all,decline,,,,
`
)

func TestEveryFormReadsTheSame(t *testing.T) {
	want := []Question{
		{Text: "sales in Köln, by day", SQL: "SELECT a, b FROM t", AltSQL: []string{"SELECT 2"}, Category: "dates", DB: "shop", Today: "2024-05-16"},
		{Text: "delete it all"},
	}
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plainCSV)
	if err != nil {
		t.Fatal(err)
	}
	replace := func(text string, pairs ...string) string { return strings.NewReplacer(pairs...).Replace(text) }
	for name, text := range map[string]string{
		"JSON Lines":         plainJSON,
		"JSON array":         "[\n" + replace(plainJSON, "}\n{", "},\n{") + "]",
		"indented JSON":      replace(plainJSON, `", "`, "\",\n  \""),
		"JSON with a mark":   "\ufeff" + replace(plainJSON, "\n", "\r\n\r\n"),
		"Spider's names":     replace(plainJSON, `"sql"`, `"sql": {"from": []}, "query"`, `"db"`, `"db_id"`),
		"null and one value": replace(plainJSON, `["SELECT 2"]`, `"SELECT 2;"`, `all"`, `all", "sql": null`),
		"pasted JSON":        "```jsonl\n// ours\n" + plainJSON + "# end\n```",
		"pasted CSV":         "```\n" + plainCSV + "```\n",
		"CSV":                plainCSV,
		"UTF-16":             utf16,
		"old Mac":            replace(plainCSV, "\n", "\r"),
		"semicolons":         "sep=;\n" + replace(plainCSV, ", ", ", ", ",", ";"),
		"tabs":               replace(plainCSV, ", ", ", ", ",", "\t"),
		"padded":             replace(plainCSV, ", ", ", ", ",", ", "),
		"title and blanks":   "Our \"best\" questions,,\n,,\n" + plainCSV + ",,,\n# checked\nquestion,sql\n",
		"titled columns":     replace(plainCSV, "question,sql,alt_sql", "Question ,SQL,Alt SQL 1", "decline", "DECLINE"),
		"American date":      replace(plainCSV, "2024-05-16", "5/16/2024 0:00"),
		"German date":        replace(plainCSV, "2024-05-16", "16.05.2024"),
	} {
		got, err := Read(strings.NewReader(text))
		for i := range got {
			got[i].Line = 0
		}
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestLinesAreThoseOfTheFile(t *testing.T) {
	for _, text := range []string{
		"title\nquestion,sql\na,\"SELECT\n1\"\n\nb,SELECT 2",
		"\n\n{\"question\":\n\"a\"}\n\n{\"question\": \"b\"}",
	} {
		if got, err := Read(strings.NewReader(text)); err != nil || got[0].Line != 3 || got[1].Line != 6 {
			t.Errorf("%q: got %+v, %v; want lines 3 and 6", text, got, err)
		}
	}
}

func TestFaultsNameTheirCause(t *testing.T) {
	for text, want := range map[string]string{
		"":                                    "no questions",
		"question,sql\n":                      "no questions",
		"a,SELECT 1\n":                        "CSV header with the columns question and sql",
		"question,sql\nK\xf6ln,SELECT 1":      "line 2 is not UTF-8",
		"question,sql\na,SELECT a, b FROM t":  "line 2 has more cells",
		"question,sql\na,SELECT 1\nTotal: 1":  "line 3 has no sql",
		"question,sql\n,SELECT 1":             "line 2: the question is missing",
		"question,sql\na,\"SELECT 1\nb,c":     "line 2",
		"question,sql,today\na,b,03/04/2024":  "could be March 4 or April 3",
		"question,sql,today\na,b,yesterday":   "write it as YYYY-MM-DD",
		"question,sql,today\na,b,2024":        "write it as YYYY-MM-DD",
		`{"question":"a","gold":"select 1"}`:  `"gold" holds a query`,
		`{"question":"a","sql":["b","c"]}`:    "sql has 2 values",
		"{\"question\":\"a\"}\n{\"question\"": "line 2: expected an object",
	} {
		if _, err := Read(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestTextSurvivesBothFormats(t *testing.T) {
	text := rapid.StringMatching(`[a-z][a-z é,;|"'#{\t\n\\]{0,20}[0-9]`)
	rapid.Check(t, func(t *rapid.T) {
		want := Question{Text: text.Draw(t, "question"), SQL: text.Draw(t, "sql")}
		var asCSV, asJSON strings.Builder
		w := csv.NewWriter(&asCSV)
		w.Comma, w.UseCRLF = rapid.SampledFrom([]rune(",;\t|")).Draw(t, "comma"), rapid.Bool().Draw(t, "crlf")
		if err := w.WriteAll([][]string{{"question", "sql"}, {want.Text, want.SQL}}); err != nil {
			t.Fatal(err)
		}
		if err := json.NewEncoder(&asJSON).Encode(want); err != nil {
			t.Fatal(err)
		}
		for _, file := range []string{asCSV.String(), asJSON.String()} {
			got, err := Read(strings.NewReader(file))
			if err != nil || len(got) != 1 || got[0].Text != want.Text || got[0].SQL != want.SQL {
				t.Fatalf("%q: got %+v, %v", file, got, err)
			}
		}
	})
}
