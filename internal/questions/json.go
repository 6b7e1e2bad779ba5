package questions

import (
	"encoding/json"
	"fmt"
	"strings"
)

// jsonRecords reads objects, however they are laid out: one a line, indented, or in an array.
func jsonRecords(text string) ([]record, error) {
	var records []record
	for rest, line := text, 1; ; {
		object := strings.TrimLeft(rest, " \t\n[],")
		if line += strings.Count(rest[:len(rest)-len(object)], "\n"); object == "" {
			return records, nil
		}
		decoder := json.NewDecoder(strings.NewReader(object))
		decoder.UseNumber()
		var fields map[string]any
		if err := decoder.Decode(&fields); err != nil {
			return nil, fmt.Errorf(`line %d: expected an object like {"question": "…", "sql": "…"}: %w`, line, err)
		}
		r := record{line, map[string][]string{}}
		for name, value := range fields {
			r.addJSON(name, value)
		}
		records = append(records, r)
		rest = object[decoder.InputOffset():]
		line += strings.Count(object[:decoder.InputOffset()], "\n")
	}
}

// addJSON leaves out objects, such as the parsed query that Spider keeps under "sql".
func (r record) addJSON(name string, value any) {
	switch value := value.(type) {
	case string, json.Number:
		r.add(name, fmt.Sprint(value))
	case []any:
		for _, item := range value {
			r.addJSON(name, item)
		}
	}
}
