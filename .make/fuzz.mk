# libFuzzer, in a build of its own. A finding is saved in build/fuzz/.

.PHONY: fuzz fuzzers

FUZZ_SECONDS ?= 60
FUZZERS ?= request trace rules
LINK_FUZZER = $(COMPILE) $(HOSTED) -fsanitize=fuzzer $(filter %.cpp %.o %.a,$^) -pthread $(DAEMON_LIBS) -o $@

fuzz: | packages
	@$(MAKE) BUILD=build/fuzz CXX=clang++-19 CXXFLAGS=-O1 SANITIZE=fuzzer-no-link,address,undefined fuzzers

fuzzers: $(FUZZERS:%=fuzz-%)

fuzz-%: $(BUILD)/%_fuzzer FORCE
	@tests/fuzz/seed.sh $* $(BUILD)/corpus/$*
	@$< -max_total_time=$(FUZZ_SECONDS) -timeout=20 -artifact_prefix=$(BUILD)/$*- $(BUILD)/corpus/$* \
	  2>$(BUILD)/$*.log || { tail -n 40 $(BUILD)/$*.log; exit 1; }
	@echo "$*: $$(tail -n 1 $(BUILD)/$*.log)"

$(BUILD)/request_fuzzer: tests/fuzz/request_fuzzer.cpp $(OBJ)/tests/support/peer.o $(LIBRARY)
	$Q$(LINK_FUZZER)

$(BUILD)/trace_fuzzer: tests/fuzz/trace_fuzzer.cpp $(call objects,client/view/*.cpp client/net/facts.cpp) $(LIBRARY)
	$Q$(LINK_FUZZER)

# From source, since the shim's own objects are never instrumented.
$(BUILD)/rules_fuzzer: tests/fuzz/rules_fuzzer.cpp $(wildcard shim/rules/*) $(OBJ)/flags
	$Q$(LINK_FUZZER)
