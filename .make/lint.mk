# Format and lint. A file is tidied again only when it or one of its headers has changed.

.PHONY: format lint lint-format lint-scripts

CODE := daemon shim client labs tests .make
files = $(shell find $(CODE) -path labs/work -prune -o -name '$1' -print)
ESLINT := build/lint/node_modules/.bin/eslint

format: | packages
	@clang-format-19 -i $(call files,*.[ch]pp)

lint: lint-format lint-scripts $(if $(filter lint,$(MAKECMDGOALS)),$(patsubst %,$(OBJ)/lint/%.ok,$(call files,*.cpp)))

lint-format: | packages
	@clang-format-19 --dry-run --Werror $(call files,*.[ch]pp)

lint-scripts: $(ESLINT)
	@shellcheck .ci/run $(call files,*.sh) $(call files,*.bash)
	@flake8 --max-line-length 100 $(call files,*.py)
	@mypy --strict --no-error-summary --cache-dir build/lint/mypy $(call files,*.py)
	@NODE_PATH=build/lint/node_modules $(ESLINT) --config .make/eslint.config.js $(call files,*.js)

$(ESLINT): | packages
	@npm install --silent --no-fund --no-audit --ignore-scripts --prefix build/lint eslint@9 @eslint/js@9 globals@15

# The build compiles the rest with warnings as errors when WERROR is set; these it never compiles.
UNBUILT := labs/% tests/fuzz/% tests/bench/%

$(OBJ)/lint/%.ok: % .clang-tidy | packages
	$(begin)
	$Q$(COMPILE) -Werror -MT $@ -MF $@.d $(if $(filter $(UNBUILT),$<),-fsyntax-only,-E -o /dev/null) $<
	$Qclang-tidy-19 --quiet --config-file=.clang-tidy $< -- $(LANGUAGE) $(WARNINGS) >$@.log 2>&1 || { cat $@.log; exit 1; }
	@touch $@
