package lesson_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

var (
	leaves = []string{"total", "orders.total", "`orders` . `customer_id`", "TOTAL", "DAY(placed_on)", "EXTRACT(MONTH FROM shipped_on)",
		"DATEDIFF(placed_on + INTERVAL orders.id DAY, '2024-01-01')", "CHAR_LENGTH(CONCAT(status, ' total.é'')'))"}
	shapes = []string{"? + ?", "?*?", "- ?", "+?", "(? - 1.5)", "(NOT ?)", "COALESCE(?, ?)", "CAST(? AS DECIMAL(20,2))", "IF(? > ?, 1, 2)",
		"CASE ? WHEN 1 THEN ? ELSE 0 END", "(? BETWEEN 1 AND 50)", "(? IN (1, ?))", "? + (SELECT COUNT(*) FROM payments p WHERE p.order_id = orders.id)"}
)

func expression(random *rand.Rand, depth int) string {
	if depth == 0 {
		return leaves[random.IntN(len(leaves))]
	}
	parts := strings.Split(shapes[random.IntN(len(shapes))], "?")
	for i := 1; i < len(parts); i++ {
		parts[i] = expression(random, random.IntN(depth)) + parts[i]
	}
	return strings.Join(parts, "")
}

// A measure is what the server makes of its text on one table, even through a join that repeats that table's rows.
func TestMeasuresKeepTheirMeaning(t *testing.T) {
	c, random := newShop(t), rand.New(rand.NewPCG(1, 2))
	for range 40 {
		sql := fmt.Sprintf("SUM(%s) - AVG(%s) / COUNT(*)", expression(random, 3), expression(random, 2))
		c.teach("score AS " + sql)
		answer := c.sql("score with a quantity over 0", `SELECT orders.score WHERE order_items.quantity > "0"`)
		if got, want := c.rows(answer), c.rows("SELECT "+sql+" FROM orders WHERE id IN (SELECT order_id FROM order_items)"); !slices.Equal(got, want) {
			t.Errorf("%s\n became %s\n gave %v, want %v", sql, answer, got, want)
		}
	}
}
