package main

import (
	"fmt"

	"askproxy/bench/rig"
)

// haproxy has its default settings, which take a thread for each core.
func haproxy(backend string, connections int) rig.Program {
	const config = `global
  maxconn %d
listen mysql
  mode tcp
  timeout connect 10s
  timeout client 1h
  timeout server 1h
  bind %s
  server backend %s
`
	return rig.HAProxy(func(listen string) string { return fmt.Sprintf(config, connections, listen, backend) })
}
