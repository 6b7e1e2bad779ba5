package schema_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"askproxy/guard"
	"askproxy/schema"
)

func TestWords(t *testing.T) {
	for name, want := range map[string]string{
		"custAddrZip": "cust addr zip", "tbl_ord_hdr": "tbl ord hdr", "Pick #": "pick number", "CustomerID": "customer id",
		"XMLFile": "xml file", "userIDs": "user ids", "APIUsers": "api users", "address2": "address 2", "Größe": "grosse",
		"Win %": "win percent", "Cafe\u0301Name": "cafe name", "Area (km²)": "area km", "顧客_名": "顧客 名", "__": "", "": "",
	} {
		equal(t, name, strings.Join(schema.Words(name), " "), want)
	}
}

func TestFold(t *testing.T) {
	for text, want := range map[string]string{
		"SÃO PAULO": "sao paulo", "Łódź": "lodz", "İSTANBUL": "istanbul", "O’Neil": "o'neil", "ＡＢＣ": "abc", "On_Hold": "on_hold",
	} {
		equal(t, text, schema.Fold(text), want)
	}
	equal(t, "voiced kana stay apart", schema.Fold("が") == schema.Fold("か"), false)
}

func TestLiteralsAndNamesStayData(t *testing.T) {
	root := newDatabase(t, "DO 0")
	modes := []string{"", "NO_BACKSLASH_ESCAPES", "ANSI_QUOTES", "ANSI_QUOTES,NO_BACKSLASH_ESCAPES"}
	if root.session().MariaDB {
		modes = append(modes, "EMPTY_STRING_IS_NULL")
	}
	awkward := rapid.StringOf(rapid.RuneFrom([]rune("'\"`\\\x00\n\r\x1a%_#-/*;@? a0é😀")))
	rapid.Check(t, func(r *rapid.T) {
		text, mode := awkward.Draw(r, "text"), rapid.SampledFrom(modes).Draw(r, "mode")
		actual := rapid.SampledFrom(modes).Draw(r, "actual mode")
		alias := schema.Quote("a" + strings.NewReplacer("\x00", "", "😀", "").Replace(text))
		sql := fmt.Sprintf("SELECT CONCAT('<', %[1]s) AS %[2]s FROM DUAL WHERE %[1]s <> 'other'", schema.Literal(text, mode), alias)
		if err := guard.Check(sql, actual); err != nil {
			r.Fatalf("%s: %v", sql, err)
		}
		root.exec("SET sql_mode = '" + actual + "'")
		rows, err := root.Query(t.Context(), sql)
		if err != nil || len(rows) > 0 && len(rows[0]) != 1 || actual == mode && (len(rows) != 1 || rows[0][0] != "<"+text) {
			r.Fatalf("%s gave %q, %v", sql, rows, err)
		}
	})
}
