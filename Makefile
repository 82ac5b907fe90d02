# Every task. `make help` lists them; .make/ has the details.

MAKEFLAGS += $(if $(filter 0,$(MAKELEVEL)),--jobs=$(shell nproc)) --no-print-directory --no-builtin-rules
.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.PHONY: all help run labs grade clean packages FORCE

include $(addprefix .make/,build.mk test.mk bench.mk fuzz.mk lint.mk install.mk)

define HELP
The course
  make lab-N          run lab N, from 1 to 12; SEED=n varies its numbers
  make labs           list the labs and your progress
  make check-N        grade your exercise
  make hint-N         give the next hint
  make solution-N     show the answer
  make grade          score every exercise, and write JSON for an instructor

The programs
  make                build everything into build/
  make run            start the daemon; ARGS='--cancel queued' adds flags
  make install        install under PREFIX (/usr/local) and DESTDIR
  make uninstall      remove what install put there
  make deb            build a Debian package
  make clean          remove build/; labs/work/ is never touched

Working on poollab
  make test           run the tests; ONLY='[shim]' picks some
  make test-labs      run every lab and exercise, and the commands in the guides
  make asan           run the tests under AddressSanitizer; also ubsan and tsan
  make soak           load and faults; SOAK=short for a brief one
  make fuzz           fuzz the parsers, for FUZZ_SECONDS each
  make bench          time poollab beside its peers; ROW=name for one row
  make format         format the source
  make lint           check format, clang-tidy and scripts
endef

CLIENT := $(BUILD)/bin/poollab
# Through the environment, so that the shell never reads the seed as anything but a word.
export SEED
WITH_SEED = $${SEED:+--seed "$$SEED"}

all: $(PRODUCT)
	@[ ! -t 2 ] || printf '\r\033[K' >&2

help:
	@:$(info $(HELP))

run: all
	@exec $(BUILD)/bin/poollabd $(ARGS)

labs: all
	@$(CLIENT) labs

grade: all
	@$(CLIENT) grade $(WITH_SEED)

lab-%: all FORCE
	@exec $(CLIENT) lab $* $(WITH_SEED)

check-%: all FORCE
	@exec $(CLIENT) check $* $(WITH_SEED)

hint-%: all FORCE
	@$(CLIENT) hint $* $(WITH_SEED)

solution-%: all FORCE
	@$(CLIENT) solution $* $(WITH_SEED)

clean:
	@rm -rf build

# What the goals need is checked before anything is compiled, and asked about in one question.
if_making = $(if $(filter $1,$(MAKECMDGOALS)),$2)
NEEDS := build $(call if_making,%-11,runtimes) $(call if_making,test% %san soak,test runtimes) \
  $(call if_making,format,format) $(call if_making,lint,format lint test) $(call if_making,bench,bench runtimes) \
  $(call if_making,fuzz,fuzz) $(call if_making,install,manual) $(call if_making,deb,manual deb)

packages:
	@CXX='$(CXX)' CPPFLAGS='$(CPPFLAGS)' LDFLAGS='$(LDFLAGS)' .make/packages.sh $(NEEDS)
