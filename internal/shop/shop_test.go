package shop

import (
	"regexp"
	"testing"
	"time"

	"askproxy/internal/dbserver"
)

func TestMain(m *testing.M) { dbserver.Main(m) }

func TestShopIsConsistent(t *testing.T) {
	lateInTheWest := time.Date(2028, time.February, 29, 23, 30, 0, 0, time.FixedZone("", -8*60*60))
	_, db := dbserver.Shared(t).DB(t, Script(lateInTheWest))
	for _, claim := range []string{
		"SELECT COUNT(*) = 58 FROM customers WHERE country = 'France'",
		"SELECT COUNT(*) = 500 AND COUNT(DISTINCT name) = 500 AND MAX(signup_date) <= '2028-02-29' FROM customers",
		"SELECT MIN(LENGTH(email) = CHAR_LENGTH(email)) FROM customers",
		"SELECT MAX(order_date) = '2028-02-29' AND MAX(shipped_date) <= '2028-02-29' AND COUNT(DISTINCT status) = 5 FROM orders",
		"SELECT MAX(review_date) <= '2028-02-29' FROM reviews",
		"SELECT MIN(order_date >= signup_date) FROM orders JOIN customers c ON c.id = customer_id",
		"SELECT MIN(order_date >= hire_date) FROM orders JOIN employees e ON e.id = employee_id",
		"SELECT MIN(shipped_date > order_date) FROM orders",
		"SELECT MIN(total = (SELECT SUM(quantity * unit_price) FROM order_items WHERE order_id = o.id)) FROM orders o",
		"SELECT SUM(total) = (SELECT SUM(amount) FROM payments) FROM orders WHERE status <> 'cancelled'",
		"SELECT MIN(cost < price) AND MAX(discontinued) FROM products",
		// Questions about what is missing should have rows to find.
		"SELECT COUNT(*) > 0 FROM customers WHERE id NOT IN (SELECT customer_id FROM orders)",
		"SELECT COUNT(*) > 0 FROM products WHERE id NOT IN (SELECT product_id FROM order_items)",
	} {
		var holds bool
		if err := db.QueryRow(claim).Scan(&holds); err != nil || !holds {
			t.Errorf("%s: %v, %v", claim, holds, err)
		}
	}
}

func TestOnlyDatesDependOnToday(t *testing.T) {
	date := regexp.MustCompile(`'\d{4}-\d\d-\d\d'`)
	first, second := Script(time.Unix(1e9, 0)), Script(time.Unix(2e9, 0))
	if first == second || date.ReplaceAllString(first, "") != date.ReplaceAllString(second, "") {
		t.Error("two days' scripts should differ in their dates, and in nothing else")
	}
}
