# Tests, sanitizers and the soak.

.PHONY: test test-labs soak asan ubsan tsan

TEST_OBJECTS := $(call objects,$(patsubst %,tests/%/*.cpp,support unit daemon shim client course soak))
TESTS := $(BUILD)/bin/poollab-tests
TEST_PROGRAMS := $(addprefix $(BUILD)/tests/,deny awkward lister lister-static lister-asan)
# ThreadSanitizer cannot cope with the wide address randomisation of newer kernels.
RUN_TESTS := $(if $(findstring thread,$(SANITIZE)),setarch -R) $(TESTS)

# Optimising the tests would take longer than running them. At -Og, g++ misjudges <regex>.
$(TEST_OBJECTS): private LAST_FLAGS := -Og $(if $(IS_GCC),-Wno-maybe-uninitialized)

$(TESTS): $(TEST_OBJECTS) $(CLIENT_OBJECTS) $(RULE_OBJECTS) $(LIBRARY)
	$(begin)
	$Q$(LINK) $^ $(call if_installed,-lCatch2) $(CLIENT_LIBS) -o $@

define test_program
$(BUILD)/tests/$1: tests/programs/$2.cpp $(OBJ)/flags
	$$(begin)
	$$Q$$(COMPILE) $$< $$(LDFLAGS) $3 -pthread -o $$@
endef
$(eval $(call test_program,deny,deny,-lseccomp))
$(eval $(call test_program,awkward,awkward))
$(eval $(call test_program,lister,lister))
$(eval $(call test_program,lister-static,lister,-static))
$(eval $(call test_program,lister-asan,lister,-fsanitize=address))

test test-labs soak: all $(TESTS) $(TEST_PROGRAMS)

test:
	@$(RUN_TESTS) $${ONLY:+"$$ONLY"}

test-labs:
	@$(RUN_TESTS) '[course]'"$$ONLY"

soak:
	@$(RUN_TESTS) '[soak]'

# GOAL=soak runs the soak instead.
asan: SANITIZER := address,undefined
ubsan: SANITIZER := undefined
tsan: SANITIZER := thread
asan ubsan tsan:
	@$(MAKE) BUILD=build/$@ SANITIZE=$(SANITIZER) CXXFLAGS=-O1 $(or $(GOAL),test)
