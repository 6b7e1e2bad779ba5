// Package scaleout tests several processes of bin/askproxy together: two behind HAProxy in front of a primary, and one
// in front of its read-only replica. make test builds the program and sets HAProxy up.
package scaleout

import (
	"database/sql"
	"fmt"
	"net"
	"os"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"askproxy/bench/rig"
	"askproxy/internal/dbserver"
	"askproxy/internal/shop"
	"askproxy/schema"
)

const (
	program = "../../bin/askproxy"
	analyst = "analyst"
)

type cluster struct {
	primary, replica *dbserver.Server
	// one and two stand behind the balancer. Each proxy's time limit, in milliseconds, is its Name.
	balancer, one, two, onReplica rig.Route
}

func startCluster(t *testing.T) *cluster {
	// Go's test cache heeds the files that a test looks at, so this also makes a new build run the test again.
	if _, err := os.Stat(program); err != nil {
		t.Fatalf("%v; run make build test-tools first", err)
	}
	c := new(cluster)
	c.startServers(t)

	var checkOne, checkTwo string
	c.one, checkOne = startProxy(t, c.primary, "60001")
	c.two, checkTwo = startProxy(t, c.primary, "60002")
	c.onReplica, _ = startProxy(t, c.replica, "60003")
	config, err := os.ReadFile("../../docs/haproxy.cfg")
	must(t, err)
	c.balancer = start(t, rig.HAProxy(func(listen string) string {
		addresses := []string{
			"bind 0.0.0.0:3306", "bind " + listen,
			"192.0.2.1:3307 check port 9307", c.one.Addr + " check port " + port(checkOne),
			"192.0.2.2:3307 check port 9307", c.two.Addr + " check port " + port(checkTwo),
		}
		local := strings.NewReplacer(addresses...).Replace(string(config))
		if strings.Contains(local, "192.0.2.") || !strings.Contains(local, listen) {
			t.Fatalf("the manual's addresses have changed:\n%s", local)
		}
		return local
	}))
	return c
}

func (c *cluster) startServers(t *testing.T) {
	var starting errgroup.Group
	for server, flags := range map[**dbserver.Server][]string{
		&c.primary: {"--server-id=1", "--log-bin=binlog", "--sync-binlog=0"},
		&c.replica: {"--server-id=2", "--read-only"},
	} {
		starting.Go(func() (err error) {
			if *server, err = dbserver.Start(t.Context(), dbserver.Options{Kind: dbserver.TestKind(), Flags: flags}); err == nil {
				t.Cleanup((*server).Stop)
			}
			return err
		})
	}
	must(t, starting.Wait())

	grants := fmt.Sprintf("CREATE USER %[1]s; GRANT ALL ON %[2]s.* TO %[1]s; GRANT ALL ON askproxy.* TO %[1]s;", analyst, shop.Database)
	must(t, c.primary.Load(t.Context(), shop.Database, shop.Script(time.Now())+grants))
	follow := "CHANGE REPLICATION SOURCE TO SOURCE_HOST = '127.0.0.1', SOURCE_PORT = %s, SOURCE_USER = 'root'"
	if c.replica.MariaDB {
		follow = "CHANGE MASTER TO MASTER_HOST = '127.0.0.1', MASTER_PORT = %s, MASTER_USER = 'root'"
	}
	replica := connect(t, c.replica.Addr, "root", "")
	replica.must(fmt.Sprintf(follow, port(c.primary.Addr)))
	replica.must("START REPLICA")
	c.awaitReplica(t)
}

// awaitReplica returns once the replica has all that the primary has now.
func (c *cluster) awaitReplica(t *testing.T) {
	t.Helper()
	status, wait := "SHOW BINARY LOG STATUS", "SOURCE_POS_WAIT"
	if c.primary.MariaDB {
		status, wait = "SHOW BINLOG STATUS", "MASTER_POS_WAIT"
	}
	position := connect(t, c.primary.Addr, "root", "").must(status)[0]
	replica := connect(t, c.replica.Addr, "root", "")
	if replica.must(fmt.Sprintf("SELECT %s('%s', %s, 60) >= 0", wait, position[0], position[1]))[0][0] != "1" {
		t.Fatalf("the replica does not follow: %v", replica.must("SHOW REPLICA STATUS"))
	}
}

// startProxy returns a proxy and the address of its checks.
func startProxy(t *testing.T, backend *dbserver.Server, name string) (rig.Route, string) {
	checks, err := dbserver.FreeAddr()
	must(t, err)
	proxy := rig.Askproxy(program, backend.Addr, "--metrics-listen="+checks, "--timeout="+name+"ms", "--min-confidence=0", "--device=cpu")
	proxy.Name = name
	return start(t, proxy), checks
}

func start(t *testing.T, p rig.Program) rig.Route {
	route, err := p.Start(t.Context())
	must(t, err)
	t.Cleanup(route.Stop)
	return route
}

// client is one connection, which is never made again.
type client struct {
	*schema.DB
	t *testing.T
}

func connect(t *testing.T, addr, user, database string) client {
	t.Helper()
	db, err := sql.Open("mysql", fmt.Sprintf("%s@tcp(%s)/%s", user, addr, database))
	must(t, err)
	conn, err := db.Conn(t.Context())
	must(t, err)
	t.Cleanup(func() { _, _ = conn.Close(), db.Close() })
	return client{schema.NewDB(conn), t}
}

func (c client) must(query string) [][]string {
	c.t.Helper()
	rows, err := c.Query(c.t.Context(), query)
	if err != nil {
		c.t.Fatalf("%s: %v", query, err)
	}
	return rows
}

// proxy returns the name of the proxy that the client has reached.
func (c client) proxy() string {
	c.t.Helper()
	for _, row := range c.must("SHOW ASK STATUS") {
		if row[0] == "ask_timeout_ms" {
			return row[1]
		}
	}
	return ""
}

func port(addr string) string {
	_, port, _ := net.SplitHostPort(addr)
	return port
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
