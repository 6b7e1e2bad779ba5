// Package apps holds the large schemas of made-up applications, and questions about them with their plans, to train on.
package apps

import (
	"embed"
	"io/fs"
	"path"
	"strings"
)

//go:embed apps
var files embed.FS

// App is one file of apps/. README.md gives the format.
type App struct {
	Name       string
	Definition string // for schematest.Define
	Examples   []Example
}

// Example is a question and the text of its plan.
type Example struct{ Question, Plan string }

// All returns the applications by name.
func All() []App {
	names, _ := fs.Glob(files, "apps/*.txt") // fails only for a bad pattern
	all := make([]App, len(names))
	for i, name := range names {
		text, _ := files.ReadFile(name) // it is built in
		all[i] = parse(strings.TrimSuffix(path.Base(name), ".txt"), string(text))
	}
	return all
}

func parse(name, text string) App {
	app, planned := App{Name: name}, 0
	var definition strings.Builder
	for line := range strings.Lines(text) {
		switch mark, rest, _ := strings.Cut(strings.TrimSpace(line), " "); mark {
		case "#":
		case "?":
			app.Examples = append(app.Examples, Example{Question: rest})
		case "=":
			for ; planned < len(app.Examples); planned++ {
				app.Examples[planned].Plan = rest
			}
		default:
			definition.WriteString(line)
		}
	}
	app.Definition = definition.String()
	return app
}
