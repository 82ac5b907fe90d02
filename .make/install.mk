# Installing and packaging. The paths travel in the environment, so they may hold any character.

.PHONY: install uninstall deb

PREFIX ?= /usr/local
export PREFIX DESTDIR

install deb: all
	@BUILD=$(BUILD) .make/install.sh $@

uninstall:
	@.make/install.sh $@
