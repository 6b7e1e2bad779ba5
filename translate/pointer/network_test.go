package pointer

import (
	"slices"
	"testing"

	"askproxy/schema/schematest"
)

func TestATableIsReadOnceHoweverOftenItsSchemaIsMade(t *testing.T) {
	m := *load(t)
	m.tables = newTableCache()
	var sizes []int
	for _, tables := range []string{
		"cats(id int pk, name) toys(id int pk, colour)",
		"cats(id int pk, name) toys(id int pk, colour)",
		"cats(id int pk, name) toys(id int pk, shape)",
	} {
		q := m.Index(schematest.Define(tables)).Read("cats and toys")
		choice := choose(t, m.Reader, q)
		if _, err := m.encode(t.Context(), m.Input(q, choice, choice.Focus(MaxItems, nil))); err != nil {
			t.Fatal(err)
		}
		sizes = append(sizes, m.tables.Len())
	}
	if want := []int{2, 2, 3}; !slices.Equal(sizes, want) {
		t.Errorf("the cache held %v texts, want %v", sizes, want)
	}
}
