package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"askproxy/internal/dbserver"
	"askproxy/internal/shop"
	"askproxy/schema"
	"askproxy/translate"
)

// An example is a statement in a block of code, up to its semicolon, or a whole question in backticks.
var example = regexp.MustCompile(`(?m)^ {4}(?:\w+> )?((?:ASK|EXPLAIN ASK|(?:CREATE|DROP|SHOW) ASK|SELECT .* FROM ASK\(')[^;]*);` +
	"|`((?:ASK |SELECT [^`…]* FROM ASK\\(')[^`…]*)`")

// Each page's examples run in order on one connection to a fresh demo shop, under the default settings.
func TestDocsExamplesAreAnswered(t *testing.T) {
	pages, err := filepath.Glob("../docs/*.md")
	must(t, err)
	count := 0
	for _, page := range append(pages, "../README.md") {
		text, err := os.ReadFile(page)
		must(t, err)
		examples := example.FindAllStringSubmatchIndex(string(text), -1)
		if count += len(examples); len(examples) == 0 {
			continue
		}
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			database, _ := dbserver.Shared(t).DB(t, shop.Script(time.Now()))
			c := &client{DB: schema.NewDB(Connect(t, Serve(t), "root", database))}
			c.run(t, &step{statement: fmt.Sprint("SET ask_min_confidence = ", translate.DefaultMinConfidence)})
			for _, at := range examples {
				s := &step{client: "root", statement: string(example.Expand(nil, []byte("$1$2"), text, at))}
				if shown, declined := strings.CutPrefix(string(text[at[1]:]), "\n    ERROR 1644 (45000): "); declined {
					s.checks = []string{"error 1644 " + shown[:20]}
				}
				c.run(t, s)
			}
		})
	}
	if count < 10 {
		t.Errorf("found only %d examples", count)
	}
}
