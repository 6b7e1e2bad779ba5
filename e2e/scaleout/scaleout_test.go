package scaleout

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"askproxy/internal/shop"
	"askproxy/schema"
)

// The parts share a cluster, which takes most of the time. The last one kills a proxy.
func TestScaleOut(t *testing.T) {
	c := startCluster(t)
	t.Run("every proxy gives the same answers", c.sameAnswers)
	t.Run("a term holds on every proxy", c.sharedTerms)
	t.Run("the replica refuses teaching", c.noTeachingOnReplica)
	t.Run("a proxy's death costs only its own connections", c.death)
}

// balanced returns that many clients of the balancer for each proxy behind it, by the proxy's name.
func (c *cluster) balanced(t *testing.T, each int) map[string][]client {
	clients := map[string][]client{}
	for tries := 0; len(clients[c.one.Name]) < each || len(clients[c.two.Name]) < each; tries++ {
		if tries == 20 {
			t.Fatalf("the balancer has given the proxies %d and %d clients", len(clients[c.one.Name]), len(clients[c.two.Name]))
		}
		client := connect(t, c.balancer.Addr, analyst, shop.Database)
		name := client.proxy()
		clients[name] = append(clients[name], client)
	}
	return clients
}

// everywhere returns a client of each proxy: one, two and the replica's.
func (c *cluster) everywhere(t *testing.T) []client {
	clients := c.balanced(t, 1)
	return []client{clients[c.one.Name][0], clients[c.two.Name][0], connect(t, c.onReplica.Addr, analyst, shop.Database)}
}

// expect checks that each client's statement gives what the query gives on the primary, and all by the same SQL.
func (c *cluster) expect(t *testing.T, clients []client, statement, query string) {
	t.Helper()
	want := connect(t, c.primary.Addr, analyst, shop.Database).must(query)
	var first [][]string
	for _, client := range clients {
		got, notes := client.must(statement), client.must("SHOW WARNINGS")
		if first == nil {
			first = notes
		}
		if len(want) == 0 || !reflect.DeepEqual(got, want) || !reflect.DeepEqual(notes, first) {
			t.Errorf("%s, on proxy %s:\n got %v by %v\nwant %v by %v", statement, client.proxy(), got, notes, want, first)
		}
	}
}

func (c *cluster) sameAnswers(t *testing.T) {
	clients := c.everywhere(t)
	c.expect(t, clients, "ASK how many customers are in France", "SELECT COUNT(*) FROM customers WHERE country = 'France'")
	c.expect(t, clients, "SELECT * FROM ASK('how many orders')", "SELECT COUNT(*) FROM orders")

	clients[0].must("INSERT INTO shippers (name) VALUES ('Pigeon Post')")
	c.awaitReplica(t)
	c.expect(t, clients, "ASK how many shippers", "SELECT COUNT(*) FROM shippers")
}

// Each step has a question of its own, since one that was just answered is answered alike for two seconds.
func (c *cluster) sharedTerms(t *testing.T) {
	clients := c.everywhere(t)
	clients[0].must("CREATE ASK TERM 'carrier' AS shippers")
	c.awaitReplica(t)
	c.expect(t, clients, "ASK how many carriers", "SELECT COUNT(*) FROM shippers")

	clients[1].must("CREATE OR REPLACE ASK TERM 'carrier' AS employees")
	clients[1].must("CREATE ASK EXAMPLE 'the usual' AS SELECT MAX(price) FROM products")
	c.awaitReplica(t)
	c.expect(t, clients, "ASK number of carriers", "SELECT COUNT(*) FROM employees")
	c.expect(t, clients, "ASK the usual", "SELECT MAX(price) FROM products")

	clients[0].must("DROP ASK TERM 'carrier'")
	c.awaitReplica(t)
	for _, client := range clients {
		if terms := client.must("SHOW ASK TERMS"); len(terms) > 0 {
			t.Errorf("proxy %s still has %v", client.proxy(), terms)
		}
	}
}

func (c *cluster) noTeachingOnReplica(t *testing.T) {
	connect(t, c.one.Addr, analyst, shop.Database).must("CREATE ASK EXAMPLE 'the cheapest' AS SELECT MIN(price) FROM products")
	c.awaitReplica(t)
	// The server itself would let root write.
	for _, user := range []string{analyst, "root"} {
		replica := connect(t, c.onReplica.Addr, user, shop.Database)
		for _, statement := range []string{"CREATE ASK TERM 'vendor' AS suppliers", "DROP ASK EXAMPLE 'the cheapest'"} {
			_, err := replica.Query(t.Context(), statement)
			if refusal, ok := errors.AsType[*schema.Error](err); !ok || refusal.Code != 1290 || !strings.Contains(refusal.Message, "primary") {
				t.Errorf("%s, as %s: got %v", statement, user, err)
			}
		}
		c.expect(t, []client{replica}, "ASK the cheapest", "SELECT MIN(price) FROM products")
	}
}

func (c *cluster) death(t *testing.T) {
	direct := connect(t, c.primary.Addr, analyst, shop.Database)
	direct.must("CREATE TABLE visits (id INT PRIMARY KEY, proxy TEXT)")
	clients, id := c.balanced(t, 2), 0
	for name, group := range clients {
		for _, client := range group {
			id++
			client.must("BEGIN")
			client.must(fmt.Sprintf("INSERT INTO visits VALUES (%d, '%s')", id, name))
		}
	}
	c.one.Stop() // by SIGKILL

	// These come before a check can have noticed, and leastconn sends them to the dead proxy first.
	for range 3 {
		if name := connect(t, c.balancer.Addr, analyst, shop.Database).proxy(); name != c.two.Name {
			t.Errorf("a new client reached proxy %s", name)
		}
	}
	for _, client := range clients[c.one.Name] {
		if _, err := client.Query(t.Context(), "COMMIT"); err == nil {
			t.Error("a client of the dead proxy could commit")
		}
	}
	survivors := clients[c.two.Name]
	c.expect(t, survivors, "ASK how many products", "SELECT COUNT(*) FROM products")
	for _, client := range survivors {
		client.must("COMMIT")
	}
	// FOR UPDATE would wait for a transaction that the dead proxy had left open.
	got := direct.must("SELECT proxy, COUNT(*) FROM visits GROUP BY proxy FOR UPDATE")
	if want := [][]string{{c.two.Name, fmt.Sprint(len(survivors))}}; !reflect.DeepEqual(got, want) {
		t.Errorf("the committed rows are %v, want %v", got, want)
	}
}
