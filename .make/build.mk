# How the programs are compiled. Every path is relative, so a checkout may live under any name.

BUILD ?= build
OBJ := $(BUILD)/obj
CXXFLAGS ?= -O2
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wsign-conversion -Wold-style-cast \
  -Woverloaded-virtual -Wimplicit-fallthrough -Wformat=2 -Wno-missing-field-initializers \
  $(if $(WERROR),-Werror)
LANGUAGE := -std=c++20 -ftree-vectorize -I. -DBOOST_ASIO_DISABLE_THREADS $(CPPFLAGS)
# g++ 12 reports overlaps and overflows inside std::string that are not there (GCC bug 105329).
IS_GCC := $(if $(findstring clang,$(shell $(CXX) --version 2>/dev/null)),,yes)
COMPILE = $(CXX) $(LANGUAGE) $(WARNINGS) $(if $(IS_GCC),-Wno-restrict) $(CXXFLAGS) -pipe -MMD -MP
HOSTED := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all -fno-omit-frame-pointer \
  -g1 -DPOOLLAB_SANITIZED -D_GLIBCXX_ASSERTIONS)
# UBSan's vptr check needs a pipe, and cries wolf in the test that uses up every descriptor.
HOSTED += $(if $(findstring undefined,$(SANITIZE)),-fno-sanitize=vptr)
LINK = $(CXX) $(CXXFLAGS) $(HOSTED) $(LDFLAGS) -Wl,--as-needed -pthread

# The shim runs inside other programs: no C++ runtime, no sanitizer, no lazy binding.
FREESTANDING := -fPIC -fvisibility=hidden -fno-exceptions -fno-rtti -fno-threadsafe-statics \
  -fasynchronous-unwind-tables -U_FORTIFY_SOURCE -U_GLIBCXX_ASSERTIONS
LINK_SHIM = $(CXX) $(CXXFLAGS) -shared -nodefaultlibs -Wl,-z,defs,-z,now,--as-needed

DAEMON_LIBS := -luring -lfmt -lboost_program_options -lboost_url -lboost_json
# toml++ and Catch2 come compiled from some sources, and as headers alone from others.
if_installed = $(shell $(CXX) $(LDFLAGS) -shared -nostdlib $1 -o /dev/null 2>/dev/null && echo $1)
TOML_LIB = $(call if_installed,-ltomlplusplus)
CLIENT_LIBS = $(DAEMON_LIBS) $(TOML_LIB) -lseccomp
$(OBJ)/client/lab/lab.o: private LAST_FLAGS = $(if $(TOML_LIB),-DTOML_HEADER_ONLY=0 -DTOML_SHARED_LIB=1)

objects = $(patsubst %.cpp,$(OBJ)/%.o,$(wildcard $1))
DAEMON_OBJECTS := $(call objects,daemon/*/*.cpp)
CLIENT_OBJECTS := $(call objects,client/*/*.cpp)
RULE_OBJECTS := $(call objects,shim/rules/*.cpp)
LIBRARY := $(BUILD)/lib/libpoollab.a
PRECOMPILED := $(OBJ)/precompiled.hpp

PRODUCT := $(BUILD)/bin/poollab $(BUILD)/bin/poollabd $(LIBRARY) $(BUILD)/lib/libpoollab-shim.so \
  $(BUILD)/lib/libslow-scandir.so $(BUILD)/share/poollab/labs $(BUILD)/include/poollab/daemon \
  $(BUILD)/lib/poollab-exercise.flags

# One line that rewrites itself on a terminal; nothing elsewhere. V=1 shows the commands.
Q := $(if $V,,@)
begin = @mkdir -p $(@D); [ ! -t 2 ] || printf '\r\033[K  building %.66s\r' '$(@:$(OBJ)/%=%)' >&2

# Rewritten only when the flags change, so that a change of flags rebuilds everything.
$(OBJ)/flags: FORCE | packages
	@mkdir -p $(@D)
	@[ -e $@ ] || echo 'Compiling. The first time takes a minute or two.' >&2
	@echo '$(COMPILE) $(HOSTED)' | cmp -s - $@ || echo '$(COMPILE) $(HOSTED)' >$@

$(PRECOMPILED).gch: .make/precompiled.hpp $(OBJ)/flags
	$(begin)
	$Qcp $< $(PRECOMPILED)
	$Q$(COMPILE) $(HOSTED) -x c++-header $(PRECOMPILED) -o $@

$(OBJ)/shim/%.o: shim/%.cpp $(OBJ)/flags
	$(begin)
	$Q$(COMPILE) $(FREESTANDING) -c $< -o $@

$(OBJ)/%.o: %.cpp $(PRECOMPILED).gch
	$(begin)
	$Q$(COMPILE) $(HOSTED) $(LAST_FLAGS) -include $(PRECOMPILED) -c $< -o $@

$(LIBRARY): $(DAEMON_OBJECTS)
	$(begin)
	$Qrm -f $@ && $(AR) rcs $@ $^

$(BUILD)/bin/poollabd: $(OBJ)/daemon/main.o $(LIBRARY)
	$(begin)
	$Q$(LINK) $^ $(DAEMON_LIBS) -o $@

$(BUILD)/bin/poollab: $(OBJ)/client/main.o $(CLIENT_OBJECTS) $(RULE_OBJECTS) $(LIBRARY)
	$(begin)
	$Q$(LINK) $^ $(CLIENT_LIBS) -o $@

$(BUILD)/lib/libpoollab-shim.so: $(call objects,shim/preload/*.cpp) $(RULE_OBJECTS)
	$(begin)
	$Q$(LINK_SHIM) $^ -lc -lgcc -o $@

$(BUILD)/lib/libslow-scandir.so: $(OBJ)/shim/slow_scandir.o
	$(begin)
	$Q$(LINK_SHIM) $^ -lc -o $@

# How the lab runner compiles an exercise. Its file and the library go in place of the --.
$(BUILD)/lib/poollab-exercise.flags: $(OBJ)/flags
	$(begin)
	$Qecho '$(CXX) -std=c++20 -O1 -Wall $(CPPFLAGS) $(HOSTED) $(LDFLAGS) -- -pthread $(DAEMON_LIBS)' >$@

# The build folder is laid out like an installed prefix.
$(BUILD)/share/poollab/labs $(BUILD)/include/poollab/daemon:
	@mkdir -p $(@D) && ln -sfnr $(@F) $@

-include $(shell find $(OBJ) -name '*.d' 2>/dev/null)
