package lesson_test

import (
	"slices"
	"strings"
	"testing"

	"askproxy/translate"
)

func TestAccountThatMayNotReadLessons(t *testing.T) {
	root := newShop(t)
	root.teach(tally, revenue)
	root.sql("tally")
	app := root.account("app", "ALL ON ?.*")
	app.declines("Taught terms could not be read", "tally")
	app.sql("count orders", "SELECT COUNT orders")
	facts, err := app.proxy.Status(t.Context(), app, app.session)
	if err != nil || !slices.ContainsFunc(facts, func(f translate.Fact) bool { return strings.Contains(f.Value, "lacks SELECT on `askproxy`") }) {
		t.Errorf("the status is %v, %v", facts, err)
	}
	_, err = app.proxy.Lessons(t.Context(), app, app.session, false)
	_, grant, _ := strings.Cut(refused(t, err, 1142, "GRANT SELECT ON"), "with: ")
	root.exec(grant)
	app.sql("tally")
	refused(t, app.try("x AS orders", false), 1142, "INSERT")
	refused(t, app.proxy.Unteach(t.Context(), app, app.session, lessonOf(tally)), 1142, "DELETE")
}

func TestLessonsNeedTheRightsOfTheirSQL(t *testing.T) {
	root := newShop(t)
	root.teach(tally, "takings AS SUM(payments.amount)", "vip AS segment = 'gold'", "big AS total > 50",
		"settled AS orders.id IN (SELECT order_id FROM payments)")
	clerk := root.account("clerk", "SELECT ON ?.orders", "SELECT (id, name) ON ?.customers", "SELECT ON askproxy.?")
	for _, question := range []string{"tally", "takings", "vip customers", "settled orders"} {
		message := clerk.declines("cannot read", question, "SELECT COUNT orders")
		if strings.Contains(message, "payments") || strings.Contains(message, "segment") {
			t.Errorf("%s: %s", question, message)
		}
	}
	if terms := clerk.lessons(false); len(terms) != 1 || terms[0].Phrase != "big" || len(clerk.lessons(true)) > 0 {
		t.Errorf("the clerk sees %v and %v", terms, clerk.lessons(true))
	}
	clerk.sql("big orders", "SELECT COUNT orders")
}

func TestRowsWrittenDirectlyAreCheckedAgain(t *testing.T) {
	c := newShop(t)
	c.teach(tally, revenue, "peek AS SELECT 1")
	c.exec("UPDATE askproxy.? SET definition = 'DELETE FROM payments' WHERE phrase = 'tally'",
		"UPDATE askproxy.? SET definition = 'SELECT user FROM mysql.user' WHERE phrase = 'peek'",
		"UPDATE askproxy.? SET resolved = 'SLEEP(orders.id)' WHERE phrase = 'revenue'")
	c.declines("only a SELECT", "tally")
	c.declines("outside the database", "peek")
	c.declines("sleep is not allowed", "revenue")
}

func TestTransactionsSnapshotIsNotShared(t *testing.T) {
	teacher := newShop(t)
	teacher.teach("tally AS SELECT 1")
	inside := teacher.as("root")
	inside.proxy, inside.model = teacher.proxy, teacher.model
	inside.exec("START TRANSACTION WITH CONSISTENT SNAPSHOT")
	inside.session.InTransaction = true
	teacher.teach("tally AS SELECT 2")
	if got := inside.sql("tally") + ", " + teacher.sql("tally"); got != "SELECT 1, SELECT 2" {
		t.Errorf("got %s", got)
	}
	inside.exec("ROLLBACK")
}

func TestTermsHoldUnderLockTables(t *testing.T) {
	c := newShop(t)
	c.teach(revenue)
	c.sql("revenue", revenuePlan)
	c.exec("LOCK TABLES order_items READ")
	c.sql("all revenue", revenuePlan)
	c.exec("UNLOCK TABLES")
}

func TestViewThatMayWriteIsDeclinedInATransaction(t *testing.T) {
	c := newShop(t)
	c.exec("CREATE VIEW watched AS SELECT id, SLEEP(0) AS pause FROM orders")
	c.teach("flagged AS orders.id IN (SELECT id FROM watched)", "watch list AS SELECT id FROM watched")
	c.sql("flagged orders", "SELECT COUNT orders")
	c.exec("BEGIN")
	c.session.InTransaction = true
	c.declines("stored function", "flagged orders", "SELECT COUNT orders")
	c.declines("stored function", "watch list")
	c.exec("ROLLBACK")
}

func TestHiddenViewIsDeclinedInATransaction(t *testing.T) {
	root := newShop(t)
	root.exec("CREATE FUNCTION unit() RETURNS INT NO SQL RETURN 1", "CREATE VIEW watched AS SELECT id, unit() AS n FROM orders")
	root.teach("watch list AS SELECT id FROM watched", "plain list AS WITH few AS (SELECT id FROM orders) SELECT id FROM few")
	clerk := root.account("clerk", "SELECT ON ?.orders", "SELECT ON ?.watched", "SELECT ON askproxy.?")
	clerk.sql("watch list")
	clerk.exec("BEGIN")
	clerk.session.InTransaction = true
	clerk.sql("plain list")
	clerk.declines("stored function", "watch list")
	clerk.exec("ROLLBACK")
}
