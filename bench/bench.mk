# Benchmarks want idle cores, so they run one after another even under make -j.
BENCHFLAGS ?=

.PHONY: bench bench-relay
.NOTPARALLEL:

bench: bench-relay ## Run the benchmarks

bench-relay: server build ## Time ordinary SQL through the proxy and through HAProxy
	$(SAY) 'Timing the relay beside HAProxy'
	@go test -run '^$$' -bench . -benchmem ./proxy ./proxy/wire ./proxy/statement
	@go run ./bench/relay --server='$(SERVER)' $(BENCHFLAGS) bin/askproxy
