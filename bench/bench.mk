# Benchmarks want idle cores, so they run one after another even under make -j.
BENCHFLAGS ?=

.PHONY: bench bench-relay bench-scale
.NOTPARALLEL:

bench: bench-relay bench-scale ## Run the benchmarks

bench-relay: server build ## Time ordinary SQL through the proxy and through HAProxy
	$(SAY) 'Timing the relay beside HAProxy'
	@go test -run '^$$' -bench . -benchmem ./proxy ./proxy/wire ./proxy/statement
	@go run ./bench/relay --server='$(SERVER)' $(BENCHFLAGS) bin/askproxy

bench-scale: server libs ## Time questions on thousands of tables, 200 databases and 10 million rows
	$(SAY) 'Timing questions on large databases'
	@ASKPROXY_TEST_SERVER='$(SERVER)' go test -run '^$$' -bench . -benchtime 3x -timeout 30m ./bench/scale
