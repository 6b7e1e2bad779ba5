# Benchmarks want idle cores, so they run one after another even under make -j.
BENCHFLAGS ?=
ASKFLAGS ?=
ASK_BENCH = go run ./bench/ask --server='$(SERVER)' --data='$(DATA)'

.PHONY: bench bench-ask cuda test-gpu bench-relay bench-scale
.NOTPARALLEL:

bench: bench-ask bench-relay bench-scale ## Run the benchmarks

bench-ask: server build ## Time questions beside the reference design (ASKFLAGS=--help)
	$(SAY) 'Timing questions'
	@WITH=transformers==5.27.1 $(ASK_BENCH) $(ASKFLAGS) bin/askproxy scripts/network.sh bench/ask/reference.py

cuda: ## Fetch ONNX Runtime for NVIDIA GPUs, which bin/askproxy then prefers
	@scripts/onnxruntime.sh cuda

test-gpu: server cuda build ## Check the model on a GPU against the CPU, and time it
	$(SAY) 'Checking and timing questions on the GPU'
	@$(ASK_BENCH) --device=cuda --soak=0 $(ASKFLAGS) bin/askproxy

bench-relay: server build test-tools ## Time ordinary SQL through the proxy and through HAProxy
	$(SAY) 'Timing the relay beside HAProxy'
	@go test -run '^$$' -bench . -benchmem ./proxy ./proxy/wire ./proxy/statement
	@go run ./bench/relay --server='$(SERVER)' $(BENCHFLAGS) bin/askproxy

bench-scale: server libs ## Time questions on thousands of tables, 200 databases and 10 million rows
	$(SAY) 'Timing questions on large databases'
	@ASKPROXY_TEST_SERVER='$(SERVER)' go test -run '^$$' -bench . -benchtime 3x -timeout 30m ./bench/scale

.PHONY: soak
soak: server build ## Look for wrong rows and leaks under 20 minutes of rough load (SOAKFLAGS=--help)
	$(SAY) 'Soaking the proxy'
	@go run ./bench/soak --server='$(SERVER)' $(SOAKFLAGS) bin/askproxy
