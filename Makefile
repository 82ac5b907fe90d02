MAKEFLAGS += --jobs=$(shell nproc) --no-print-directory --no-builtin-rules
include .make/build.mk
packages-build:
FORCE:
