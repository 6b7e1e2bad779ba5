package plan_test

import (
	"strings"
	"testing"

	"askproxy/schema/schematest"
	"askproxy/translate/link"
	"askproxy/translate/plan"
)

var convertSchema = schematest.Define(`
	customers(id int pk, name, country [France, Spain, USA], sex [F, M], age int, vip flag [Y, N])
	orders(id int pk, customer_id int null -> customers.id, total decimal, status [open, cancelled], placed date, shipped date null)
	products(id int pk, name, category [Toy, Book], price decimal)
	items(order_id int pk -> orders.id, product_id int pk -> products.id, quantity int)
	reviews(id int pk, customer_id int -> customers.id, stars int)
	staff(id int pk, name, manager_id int null -> staff.id)
	airports(id int pk, city [Paris, Rome])
	flights(id int pk, origin int -> airports.id, destination int -> airports.id)
`)

// convert reads turns separated by " | ".
func convert(turns, sql string) (string, error) {
	earlier := strings.Split(turns, " | ")
	q := link.IndexOf(convertSchema, func(string) bool { return true }).Read(earlier[len(earlier)-1], earlier[:len(earlier)-1]...)
	root, err := plan.FromSQL(sql, q)
	if err != nil {
		return "", err
	}
	return strings.TrimSuffix(root.Format(q), " END"), nil
}

const withOrders = " FROM customers c JOIN orders o ON o.customer_id = c.id "

func TestFromSQL(t *testing.T) {
	for _, c := range []struct{ question, sql, plan string }{
		{"all customers", "SELECT * FROM customers", "SELECT ALL customers"},
		{"orders per country", "SELECT country, COUNT(*)" + withOrders + "GROUP BY country", "SELECT customers.country SELECT COUNT orders"},
		{"how many ordered", "SELECT COUNT(DISTINCT o.customer_id)" + withOrders, "SELECT COUNT customers FROM orders"},
		{"who ordered most", "SELECT name" + withOrders + "GROUP BY o.customer_id, name ORDER BY COUNT(*) DESC LIMIT 1", "SELECT customers.name DESC COUNT orders LIMIT ONE"},
		{"ages of those with at least two orders", "SELECT age" + withOrders + "GROUP BY c.id HAVING COUNT(*) > 1", `SELECT customers.age WHERE COUNT orders >= "two" GROUP customers`},
		{"countries", "SELECT country FROM customers GROUP BY country", "DISTINCT SELECT customers.country"},
		{"how many statuses", "SELECT COUNT(*) FROM (SELECT DISTINCT status FROM orders) s", "COUNT_ROWS DISTINCT SELECT orders.status"},
		{"mean orders by status", "SELECT AVG(n) FROM (SELECT COUNT(*) n FROM orders GROUP BY status) s", "SELECT AVG COUNT orders GROUP orders.status"},
		{"busy statuses, over 5", "WITH s AS (SELECT status, COUNT(*) n FROM orders GROUP BY 1) SELECT status FROM s WHERE n > 5", `SELECT orders.status WHERE COUNT orders > "5"`},

		{"who bought toys", "SELECT c.name" + withOrders + "JOIN items i ON i.order_id = o.id JOIN products p ON p.id = i.product_id WHERE category = 'Toy'", `SELECT customers.name WHERE products.category = "toys"`},
		{"no ON", "SELECT name, total FROM customers JOIN orders", "SELECT customers.name SELECT orders.total"},
		{"stars", "SELECT stars FROM reviews r JOIN customers c ON c.id = r.customer_id", "SELECT reviews.stars"},
		{"odd join", "SELECT name, stars FROM reviews r JOIN customers c ON c.age = r.id", "SELECT customers.name SELECT reviews.stars ON customers.age reviews.id"},
		{"flights from Rome", "SELECT f.id FROM flights f, airports a WHERE a.id = f.origin AND city = 'Rome'", `SELECT flights.id WHERE airports.city = "Rome" ON flights.origin airports.id`},
		{"managers", "SELECT s.name, m.name FROM staff m JOIN staff s ON s.manager_id = m.id", "SELECT staff.name SELECT VIA staff.manager_id staff.name"},
		{"orders each", "SELECT name, COUNT(o.id) FROM customers c LEFT JOIN orders o ON o.customer_id = c.id GROUP BY c.id", "SELECT customers.name SELECT COUNT orders EVERY customers"},

		{"never ordered", "SELECT name FROM customers WHERE id NOT IN (SELECT customer_id FROM orders)", "SELECT customers.name WHERE NO orders END"},
		{"never ordered", "SELECT name FROM customers c LEFT JOIN orders o ON o.customer_id = c.id WHERE o.id IS NULL", "SELECT customers.name WHERE NO orders END"},
		{"none open", "SELECT name FROM customers EXCEPT SELECT name" + withOrders + "WHERE status = 'open'", `SELECT customers.name WHERE NO orders WHERE orders.status = "open" END`},
		{"countries without orders", "SELECT country FROM customers EXCEPT SELECT country" + withOrders, "SELECT customers.country EXCEPT SELECT customers.country FROM orders"},
		{"reviewers", "SELECT name FROM customers c WHERE EXISTS (SELECT 1 FROM reviews r WHERE r.customer_id = c.id)", "SELECT customers.name WHERE SOME reviews END"},
		{"above average", "SELECT name FROM products WHERE price > (SELECT AVG(price) FROM products)", "SELECT products.name WHERE products.price > SUB SELECT AVG products.price END"},

		{"in Spain or the US, over thirty", "SELECT id FROM customers WHERE age > 30 AND country IN ('USA', 'Spain')", `SELECT customers.id WHERE customers.country = "Spain" OR customers.country = "US" WHERE customers.age > "thirty"`},
		{"first female vips", "SELECT id FROM customers WHERE sex = 'F' AND vip = 'Y'", `SELECT customers.id WHERE customers.sex = "female" WHERE customers.vip TRUE`},
		{"over 5 | the top five", "SELECT id FROM products ORDER BY price DESC LIMIT 5", `SELECT products.id DESC products.price LIMIT "five"`},
		{"over 5, top five", "SELECT id FROM products WHERE price > 5 ORDER BY price LIMIT 5", `SELECT products.id WHERE products.price > "5" ASC products.price LIMIT "five"`},
		{"free, starting with Ro", "SELECT id FROM products WHERE price = 0 AND name LIKE 'Ro%'", `SELECT products.id WHERE products.price = ZERO WHERE products.name STARTS "Ro"`},

		{"orders in 2020", "SELECT id FROM orders WHERE YEAR(placed) = 2020", `SELECT orders.id WHERE orders.placed = "2020"`},
		{"orders in May 2020", "SELECT id FROM orders WHERE MONTH(placed) = 5 AND YEAR(placed) = 2020", `SELECT orders.id WHERE orders.placed = "May 2020"`},
		{"orders in Q1 2020", "SELECT id FROM orders WHERE placed >= '2020-01-01' AND placed < '2020-04-01'", `SELECT orders.id WHERE orders.placed = "Q1 2020"`},
		{"orders after 2020", "SELECT id FROM orders WHERE placed >= '2021-01-01'", `SELECT orders.id WHERE orders.placed > "2020"`},
		{"orders in the last 30 days", "SELECT id FROM orders WHERE placed >= DATE_SUB(CURDATE(), INTERVAL 30 DAY)", `SELECT orders.id WHERE orders.placed = "last 30 days"`},
		{"days to ship", "SELECT AVG(DATEDIFF(shipped, placed)) FROM orders", "SELECT AVG DAYS orders.placed orders.shipped"},

		{"open value", "SELECT SUM(IF(status = 'open', total, 0)) FROM orders", `SELECT FILTERED SUM orders.total orders.status = "open"`},
		{"percent open", "SELECT CAST(SUM(CASE WHEN status = 'open' THEN 1 ELSE 0 END) AS DOUBLE) * 100 / COUNT(id) FROM orders", `SELECT PERCENT COUNT orders orders.status = "open"`},
		{"percent open", "SELECT 100.0 * COUNT(*) / (SELECT COUNT(*) FROM orders) FROM orders WHERE status = 'open'", `SELECT PERCENT COUNT orders orders.status = "open"`},
		{"share by status", "SELECT status, 100 * COUNT(*) / SUM(COUNT(*)) OVER () FROM orders GROUP BY status", "SELECT orders.status SELECT SHARE COUNT orders"},
	} {
		if got, err := convert(c.question, c.sql); err != nil || got != c.plan {
			t.Errorf("%s\n got %s (%v)\nwant %s", c.sql, got, err, c.plan)
		}
	}
}

func TestFromSQLRefusesAnotherMeaning(t *testing.T) {
	for _, c := range []struct{ question, sql, reason string }{
		{"old customers", "SELECT id FROM customers WHERE age > 65", "literal"},
		{"over 5 million", "SELECT id FROM orders WHERE total > 5", "literal"},
		{"orders in 2020", "SELECT id FROM orders WHERE placed > '2020-03-01'", "literal"},
		{"second dearest", "SELECT id FROM products ORDER BY price DESC LIMIT 1, 1", "OFFSET"},
		{"names", "SELECT name FROM staff UNION ALL SELECT name FROM customers", "repeats"},
		{"pairs", "SELECT COUNT(*)" + withOrders + "JOIN reviews r ON r.customer_id = c.id", "no one table"},
		{"dearer", "SELECT name FROM products JOIN orders ON price > total", "equal columns"},
		{"managed", "SELECT s.name FROM staff s JOIN staff m ON s.manager_id = m.id", "twice"},
		{"above their kind", "SELECT id FROM products p WHERE price > (SELECT AVG(price) FROM products WHERE category = p.category)", "outer row"},
		{"remove", "DELETE FROM orders", "not a SELECT"},
	} {
		if got, err := convert(c.question, c.sql); err == nil || !strings.Contains(err.Error(), c.reason) {
			t.Errorf("%s\n got %s (%v)\nwant an error about %q", c.sql, got, err, c.reason)
		}
	}
}
