package schema_test

import (
	"sync"
	"sync/atomic"
	"testing"

	"askproxy/schema/schematest"
)

func TestDerivedBuildsOnceAndMayNest(t *testing.T) {
	s := schematest.Define("t(id int)")
	type outer struct{}
	type inner struct{}
	var builds atomic.Int32
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			got := s.Derived(outer{}, func() any {
				builds.Add(1)
				return s.Derived(inner{}, func() any { return 7 })
			})
			equal(t, "value", got, 7)
		})
	}
	group.Wait()
	equal(t, "builds", builds.Load(), 1)
}

func TestTableMindsCaseOnlyWhereItMust(t *testing.T) {
	s := schematest.Define("Log(id int) log(id int) Orders(id int)")
	equal(t, "names", s.Table("log").Name+" "+s.Table("Log").Name+" "+s.Table("ORDERS").Name, "log Log Orders")
	equal(t, "missing", s.Table("order"), nil)
}

func TestDefine(t *testing.T) {
	s := schematest.Define("`Order Lines`(o int pk, line int pk, note [late, 'torn, wet', ...] comment 'it''s bad' label) rows 7\n" +
		"returns(a int, b int, paid flag [Y, N]) key (a, b) -> `Order Lines`(o, line)")
	note := schematest.Column(s, "Order Lines.note")
	equal(t, "values", valuesOf(note)+" "+note.Comment, "late|torn, wet... it's bad")
	equal(t, "table", note.Table.Rows == 7 && names(note.Table.Label) == "note", true)
	equal(t, "keys", keysOf(s.Keys), "returns.a,b>Order Lines.o,line")
	equal(t, "flag", schematest.Column(s, "returns.paid").No, "N")
}
