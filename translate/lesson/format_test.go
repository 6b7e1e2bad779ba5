package lesson_test

import (
	"slices"
	"strings"
	"testing"
)

func TestStoredFormatStillOpens(t *testing.T) {
	c := newShop(t)
	c.exec(strings.Split(contents(t, "testdata/format1.sql"), ";\n")...)
	got := c.rows(c.sql("net revenue from vip clients", "SELECT SUM order_items.net_revenue"))
	if want := c.rows("SELECT 186"); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := c.sql("what's owed > 1.5 at the cafe"); got != "SELECT id FROM orders WHERE total > 1.5" {
		t.Errorf("got %s", got)
	}
	c.declines("stored in format 999", "churn", "SELECT COUNT orders")
	c.teach(tally)
	// Each row is found by the id that this version works out from its phrase.
	for _, l := range slices.Concat(c.lessons(false), c.lessons(true)) {
		must(t, c.proxy.Unteach(t.Context(), c, c.session, l))
	}
	if left := c.rows("SELECT phrase FROM askproxy.?"); len(left) > 0 {
		t.Errorf("left: %v", left)
	}
}
