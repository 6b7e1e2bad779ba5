//go:build clients

package clients

import "strings"

// need is a set of things that a statement asks of a client.
type need int

const (
	bare         need = 1 << iota // ASK and the question
	questionMark                  // a bare question that ends in ?
	quoted                        // ASK "question"
	parameters
	noRows // a statement without a result set, or one that depends on such
	warnings
)

// A step is a statement for the client, and SQL that gives the same result on the backend.
type step struct {
	name      string
	needs     need
	statement string
	sql       string // empty if it is the statement itself
}

const (
	inFrance   = "SELECT COUNT(*) AS customers_count FROM customers WHERE country = 'France'"
	perCountry = "SELECT country, COUNT(*) AS customers_count FROM customers GROUP BY country"
)

// steps run in this order on one connection. The questions are plain, since it is not the model that is on trial.
// A question comes first, and others follow a write, because drivers that turn autocommit off are then in a transaction.
var steps = []step{
	{"FROM ASK", 0, "SELECT * FROM ASK('how many customers are in France')", inFrance},
	{"select", 0, "SELECT o.id, c.name, o.order_date, o.total, 'ASK ''São Paulo'' 東京' AS note " +
		"FROM orders o JOIN customers c ON c.id = o.customer_id ORDER BY o.id LIMIT 1000", ""},
	{"create", noRows, "CREATE TEMPORARY TABLE scratch (n INT)", ""},
	{"insert", noRows, "INSERT INTO scratch VALUES (1)", ""},
	{"batch", noRows | parameters, "INSERT INTO scratch VALUES ({})\t2\t3\t4", ""},
	{"bare", bare, "ASK how many customers are in France", inFrance},
	{"question mark", bare | questionMark, "ASK how many customers are in France?", inFrance},
	{"quoted", quoted, `ASK "what's the number of customers in France?"`, inFrance},
	{"accent", 0, "SELECT * FROM ASK('how many customers are in São Paulo?')",
		"SELECT COUNT(*) AS customers_count FROM customers WHERE city = 'São Paulo'"},
	{"wrapped", 0, "/* a tool's remark */ SELECT * FROM (SELECT * FROM ASK('number of customers per country')) AS q ORDER BY 2 DESC LIMIT 3",
		perCountry + " ORDER BY 2 DESC LIMIT 3"},
	{"parameter", parameters, "SELECT * FROM ASK('number of customers per country') AS t WHERE customers_count > {} ORDER BY 1\t50\t70",
		perCountry + " HAVING customers_count > {} ORDER BY 1\t50\t70"},
	{"writes are kept", noRows, "SELECT n FROM scratch ORDER BY n", ""},
}

// placed returns a statement with a client's placeholder for its parameter.
func placed(statement, placeholder string) string {
	return strings.Replace(statement, "{}", placeholder, 1)
}
