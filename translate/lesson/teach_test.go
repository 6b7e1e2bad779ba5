package lesson_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"askproxy/translate"
	"askproxy/translate/lesson"
)

const (
	revenue     = "revenue AS SUM(quantity * unit_price)"
	revenuePlan = "SELECT SUM order_items.revenue"
	tally       = "tally AS SELECT COUNT(*) FROM payments"
)

func TestWhatCannotBeTaught(t *testing.T) {
	c := newShop(t)
	for text, want := range map[string]string{
		"?! AS orders":                         "needs a word",
		strings.Repeat("a", 65) + " AS orders": "at most 64",

		"x AS ordres":                                   "no table or column ordres",
		"x AS orders.totl":                              "orders has no column totl",
		"x AS name":                                     "write customers.name or products.name",
		"x AS COUNT(*)":                                 "COUNT(orders.id)",
		"x AS (SELECT MAX(total) FROM orders)":          "CREATE ASK EXAMPLE",
		"x AS total) FROM orders WHERE (1":              "brackets",
		"x AS total, status":                            "1 column",
		"x AS total +":                                  "cannot be parsed",
		"x AS SUM(total) > 5":                           "HAVING",
		"x AS SUM(total) / customer_id":                 "beside an aggregate",
		"x AS SUM(MAX(total))":                          "inside another",
		"x AS STDDEV(total)":                            "SUM, AVG",
		"x AS SUM(DISTINCT total)":                      "SUM, AVG",
		"x AS SUM(total) OVER ()":                       "window",
		"x AS payments.amount * order_items.quantity":   "do not meet in one row",
		"x AS orders.total * Größe":                     "no key leads",
		"x AS total > SLEEP(1)":                         "sleep is not allowed",
		"x AS total > @limit":                           "variables",
		"x AS mysql.user.user":                          "outside the database",
		"x AS status IN (SELECT user FROM mysql.user)":  "outside the database",
		"x AS orders.id IN (SELECT nope FROM payments)": "nope",
		"x AS SELECT user FROM mysql.user":              "outside the database",
		"x AS SELECT nope FROM orders":                  "nope",
		"x AS SELECT id FROM orders FOR UPDATE":         "locking",
		"x AS SELECT 1; DELETE FROM orders":             "one statement",
	} {
		t.Run(text, func(t *testing.T) { refused(t, c.try(text, false), 1644, want) })
	}
	if len(c.lessons(false))+len(c.lessons(true)) > 0 {
		t.Error("a refused lesson was stored")
	}
}

func TestReplaceAndDrop(t *testing.T) {
	c := newShop(t)
	drop := func(example bool) error {
		return c.proxy.Unteach(t.Context(), c, c.session, translate.Lesson{Example: example, Phrase: "TALLY"})
	}
	refused(t, drop(true), 1091, "SHOW ASK EXAMPLES")
	c.teach(tally, "tally AS COUNT(orders.id)")
	c.sql("tally")
	refused(t, c.try("Tally! AS SELECT 1", false), 1062, "CREATE OR REPLACE ASK EXAMPLE")
	c.teach("Tally! AS SELECT 2")
	if got := c.sql("tally"); got != "SELECT 2" {
		t.Errorf("after replacing, got %s", got)
	}
	must(t, drop(true))
	if want := []translate.Lesson{{Phrase: "tally", SQL: "COUNT(orders.id)"}}; !slices.Equal(c.lessons(false), want) || len(c.lessons(true)) > 0 {
		t.Errorf("left: %v, %v", c.lessons(false), c.lessons(true))
	}
	must(t, drop(false))
	c.declines("English question", "tally")
}

func TestExampleRunsByteForByte(t *testing.T) {
	c := newShop(t)
	const sql = "with  x as (select 'it''s \\\\ \"é\" 😀' , `total`\n\tFROM orders)\r\nSELECT * from x"
	c.teach("What's our best-selling café? AS " + sql)
	for _, question := range []string{"What's our best-selling café?", "whats our best selling cafe", " WHAT’S OUR BEST SELLING CAFÉ!! "} {
		if got := c.sql(question); got != sql || c.model.read != "" {
			t.Errorf("%s: got %q, and the model read %q", question, got, c.model.read)
		}
	}
}

func TestOtherProxiesSeeChangesAtOnce(t *testing.T) {
	teacher := newShop(t)
	other := teacher.as("root")
	other.declines("English question", "tally")
	teacher.teach(tally, revenue)
	other.sql("tally")
	other.sql("revenue", revenuePlan)
	teacher.teach("revenue AS SUM(quantity)")
	if got := other.sql("all revenue", revenuePlan); strings.Contains(got, "unit_price") {
		t.Errorf("the old term is still used: %s", got)
	}
}

func TestStatementsPerQuestion(t *testing.T) {
	c := newShop(t)
	c.teach(revenue)
	c.sql("revenue", revenuePlan)
	before := c.statements
	if c.sql("revenue", revenuePlan); c.statements != before {
		t.Errorf("a repeated question cost %d statements", c.statements-before)
	}
	s := c.schema()
	first, err := lesson.Load(t.Context(), c, c.session, s)
	must(t, err)
	before = c.statements
	if again, err := lesson.Load(t.Context(), c, c.session, s); err != nil || again != first || c.statements != before+1 {
		t.Errorf("loading again cost %d statements; same book: %v; %v", c.statements-before, again == first, err)
	}
}

func TestOutdatedLessonsAreReported(t *testing.T) {
	c := newShop(t)
	c.teach(revenue, tally, "guest AS visits", "payer AS orders.id IN (SELECT order_id FROM payments)", "vip AS segment = 'gold'")
	c.exec("ALTER TABLE order_items RENAME COLUMN unit_price TO paid", "ALTER TABLE products ADD unit_price INT", "DROP TABLE payments, visits")
	for question, want := range map[string]string{
		"revenue in 2024": `term "revenue" is out of date: order_items has no column unit_price`,
		"count guests":    "no table visits", "payers": "payments", "tally": "CREATE OR REPLACE ASK EXAMPLE",
	} {
		c.declines(want, question, "SELECT SUM orders.total")
	}
	c.sql("vip customers", "SELECT customers")
	for _, l := range slices.Concat(c.lessons(false), c.lessons(true)) {
		if (l.Problem == "") != (l.Phrase == "vip") {
			t.Errorf("%s has the problem %q", l, l.Problem)
		}
	}
}

func TestAnotherSQLModeIsReported(t *testing.T) {
	c := newShop(t)
	c.teach(`paid AS status = "paid"`, revenue)
	c.exec("SET sql_mode = 'ANSI_QUOTES,NO_BACKSLASH_ESCAPES'")
	c.declines("ANSI_QUOTES", "paid orders", "SELECT orders")
	c.sql("revenue", revenuePlan)
	c.teach(`odd AS "orders"."status" <> 'a\' OR total < 0`)
	if got := c.rows(c.sql("odd orders", "SELECT orders.id")); len(got) != 8 {
		t.Errorf("got %v", got)
	}
}

func TestMissedTermIsAnsweredOnlyOnRequest(t *testing.T) {
	c := newShop(t)
	c.teach(revenue)
	c.declines("No reading uses", "revenue", "SELECT COUNT orders")
	answer, err := c.request(translate.Request{Question: "revenue"}, "SELECT COUNT orders")
	if err != nil || !strings.Contains(answer.Checks, `does not use the taught term "revenue"`) {
		t.Errorf("got %+v, %v", answer, err)
	}
}

func TestExampleLooksUpValuesBeyondTheSample(t *testing.T) {
	c := newShop(t)
	c.exec("CREATE TABLE parcels (id INT PRIMARY KEY, code VARCHAR(20), KEY (code))",
		"INSERT INTO parcels WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 149) "+
			"SELECT a.i * 150 + b.i, CONCAT('PX', a.i * 150 + b.i) FROM n a, n b")
	c.teach("find PX1 AS SELECT id FROM parcels WHERE code = 'PX1'")
	if got := c.sql("find px9000"); got != "SELECT id FROM parcels WHERE code = 'PX9000'" {
		t.Errorf("got %s", got)
	}
	c.declines("English question", "find px999999")
}

func TestTeachersAtOnceLoseNothing(t *testing.T) {
	first := newShop(t)
	const teachers, each = 4, 5
	var group sync.WaitGroup
	for i := range teachers {
		c := first.as("root")
		group.Go(func() {
			for j := range each {
				for _, text := range []string{fmt.Sprintf("term %d of %d AS orders", j, i), "shared AS orders"} {
					if err := c.try(text, true); err != nil {
						t.Error(err)
					}
				}
			}
		})
	}
	group.Wait()
	if got := len(first.lessons(false)); got != teachers*each+1 {
		t.Errorf("%d terms are left", got)
	}
}

func TestLimitOfLessons(t *testing.T) {
	c := newShop(t)
	c.teach(tally)
	c.fill(lesson.MaxLessons - 1)
	refused(t, c.try(revenue, false), 1644, "limit")
	c.teach(tally)
}

// fill adds examples directly to a table of lessons that exists.
func (c *caller) fill(count int) {
	c.exec(fmt.Sprintf("INSERT INTO askproxy.? WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 49) "+
		"SELECT 'example', a.i * 50 + b.i, 1, CONCAT('report ', a.i, ' of ', b.i), REPEAT('SELECT 1 UNION ', 13), '', '', '', NOW() FROM n a, n b LIMIT %d", count))
}

func TestFirstLessonOnAServer(t *testing.T) {
	root := newShop(t)
	root.exec("DROP DATABASE IF EXISTS askproxy")
	ann := root.account("ann", "SELECT ON ?.*")
	_, statements, _ := strings.Cut(refused(t, ann.try(tally, false), 1142, "GRANT"), "with: ")
	root.exec(strings.Split(statements, "; ")...)
	ann.teach(tally)
	root.exec("DROP DATABASE askproxy")
	root.teach(tally)
	root.as("root").sql("tally") // as after a restart of the proxy
}

func BenchmarkLoad(b *testing.B) {
	for _, count := range []int{20, lesson.MaxLessons} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			c := newShop(b)
			c.teach(revenue)
			c.fill(count - 1)
			s := c.schema()
			for b.Loop() {
				_, err := lesson.Load(b.Context(), c, c.session, s)
				must(b, err)
			}
		})
	}
}

func TestFollowUpsToAnExample(t *testing.T) {
	c := newShop(t)
	const sql = "SELECT id FROM orders WHERE status = '%s' AND YEAR(placed_on) = %d LIMIT %d"
	c.teach("first 2 paid orders of 2024 AS " + fmt.Sprintf(sql, "paid", 2024, 2))
	request := translate.Request{Session: c.session, MinConfidence: translate.DefaultMinConfidence}
	c.model.plans = []string{"FOLLOW_UP"}
	for _, turn := range [][2]string{
		{"first 2 paid orders of 2024", fmt.Sprintf(sql, "paid", 2024, 2)},
		{"what about 2023?", fmt.Sprintf(sql, "paid", 2023, 2)},
		{"and open", fmt.Sprintf(sql, "open", 2023, 2)},
		{"just five", fmt.Sprintf(sql, "open", 2023, 5)},
		{"what about 2023?", fmt.Sprintf(sql, "open", 2023, 5)},
	} {
		request.Question = turn[0]
		answer, err := c.proxy.Translate(t.Context(), c, request)
		if err != nil || answer.Decline != "" || answer.Candidates[0].SQL != turn[1] {
			t.Fatalf("%s: got %+v, %v", turn[0], answer, err)
		}
		request.Earlier = answer.Thread
	}
	request.Question = "by month"
	_, err := c.request(request, "FOLLOW_UP")
	if refused(t, err, 1644, "ask the whole question"); c.model.read != "by month" {
		t.Errorf("the model read %q", c.model.read)
	}
	c.declines("ask the whole question", "what about 2023?", "FOLLOW_UP")
}

func TestFollowUpToAnExampleIgnoresTheSameWordsAskedAlone(t *testing.T) {
	c := newShop(t)
	c.teach("paid orders AS SELECT id FROM orders WHERE status = 'paid'")
	answer, err := c.proxy.Translate(t.Context(), c, translate.Request{Question: "paid orders", Session: c.session})
	must(t, err)
	c.sql("open", "SELECT COUNT orders")
	got, err := c.request(translate.Request{Question: "open", Earlier: answer.Thread, MinConfidence: translate.DefaultMinConfidence})
	if err != nil || got.SQL != "SELECT id FROM orders WHERE status = 'open'" {
		t.Errorf("got %q, %v", got.SQL, err)
	}
}
