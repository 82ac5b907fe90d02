# The benchmarks and their peers.

.PHONY: bench

BENCH_PROGRAMS := $(addprefix $(BUILD)/bench/,merge_solver round_trip call_timer)

$(BENCH_PROGRAMS): $(BUILD)/bench/%: $(OBJ)/tests/bench/%.o $(LIBRARY)
	$(begin)
	$Q$(LINK) $^ $(DAEMON_LIBS) -luv -o $@

# If this fails, the row says that its peer is missing.
$(BUILD)/bench/node_modules/piscina: | packages
	-@npm install --silent --no-fund --no-audit --ignore-scripts --prefix $(BUILD)/bench piscina@4

bench: all $(BENCH_PROGRAMS) $(BUILD)/bench/node_modules/piscina
	@BUILD=$(BUILD) python3 -B tests/bench/bench.py $(ROW)
