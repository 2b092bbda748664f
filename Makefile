# make [all] | deps | demo | test | test-tables | conformance | bench | wheel | install | uninstall | clean
# Honours CC, CFLAGS, CPPFLAGS, LDFLAGS, PREFIX and DESTDIR. LZO=0 leaves out liblzo2, which is GPL.

BUILD      ?= build
PREFIX     ?= /usr/local
CFLAGS     ?= -O2 -g
LZO        ?= 1
PKG_CONFIG ?= pkg-config
PYTHON     ?= python3

MAKEFLAGS += --no-builtin-rules --no-print-directory
.DELETE_ON_ERROR:
.SECONDARY:

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes \
	-Wmissing-prototypes -Wformat=2 -Wundef -Wvla -Wwrite-strings -Wpointer-arith

CORE_PACKAGES := zlib liblz4 libzstd libisal libprotobuf-c jansson expat libcrypto \
	libpcre2-8 $(if $(filter 1,$(LZO)),lzo2)
DEBIAN_PACKAGES := gcc libc6-dev pkg-config python3 python3-dev jq libreadline-dev libcmocka-dev zlib1g-dev \
	libsnappy-dev liblz4-dev libzstd-dev libbz2-dev liblzo2-dev libisal-dev libprotobuf-c-dev \
	protobuf-c-compiler libjansson-dev libexpat1-dev libcsv-dev libssl-dev libcurl4-openssl-dev \
	libpcre2-dev ca-certificates openssl xz-utils dpkg-dev
once = $(eval $1 := $$(shell $2))$($1)
PACKAGE_CFLAGS = $(call once,PACKAGE_CFLAGS,$(PKG_CONFIG) --cflags $(CORE_PACKAGES) libcurl snappy readline cmocka)
PACKAGE_LIBS = $(call once,PACKAGE_LIBS,$(PKG_CONFIG) --libs $(CORE_PACKAGES))
CORE_LIBS = $(PACKAGE_LIBS) -lbz2 -lcsv -lm -lrt -ldl -pthread
PROGRAM_LIBS = $(shell $(PKG_CONFIG) --libs readline) $(CORE_LIBS)

COMPILE_FLAGS = -std=c11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DHF_WITH_LZO=$(LZO) \
	-I. -Icore/include -isystem $(BUILD)/generated $(PACKAGE_CFLAGS) $(CPPFLAGS)
COMPILE = $(CC) $(COMPILE_FLAGS) -pthread -fPIC -fvisibility=hidden $(CFLAGS)
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -Wl,--as-needed

find = $(sort $(shell find $1 -name '$2'))
objects = $(patsubst %.c,$(BUILD)/objects/%.o,$1)

PROTOS          := $(call find,core,*.proto)
PROTO_HEADERS   := $(PROTOS:%.proto=$(BUILD)/generated/%.pb-c.h)
CORE_OBJECTS    := $(call objects,$(call find,core,*.c)) $(PROTO_HEADERS:.h=.o)
CLI_OBJECTS     := $(call objects,$(filter-out cli/packaging/% cli/python/%,$(call find,cli,*.c)))
COMMANDS        := $(sort $(notdir $(wildcard cli/commands/*)))
SUPPORT_OBJECTS := $(call objects,$(call find,tests/support tests/fuzz cli/shell/syntax,*.c))
UNIT_SOURCES    := $(call find,tests/unit,*.c)
matching = $(if $(ONLY),$(foreach word,$(ONLY),$(foreach path,$1,$(if $(findstring $(word),$(path)),$(path)))),$1)
UNIT_TESTS      := $(patsubst %.c,$(BUILD)/%,$(call matching,$(UNIT_SOURCES)))

.PHONY: all deps demo conformance bench test test-tables test-programs generated print-compile-flags clean FORCE

all: $(BUILD)/hfsh $(BUILD)/libhfsh.a

deps:
	@cli/packaging/install-packages $(DEBIAN_PACKAGES)

# With -j, `make deps demo` would otherwise compile before the packages are there.
ifneq ($(filter deps,$(MAKECMDGOALS)),)
.NOTPARALLEL:
endif

demo: all
	@PATH="$(abspath $(BUILD)):$$PATH" samples/demo

$(BUILD)/hfsh: $(CLI_OBJECTS) $(BUILD)/libhfsh.a
	@echo "  LD  $@"
	@$(LINK) -o $@ $^ $(PROGRAM_LIBS)

$(BUILD)/libhfsh.a: $(CORE_OBJECTS)
$(BUILD)/tests/support.a: $(SUPPORT_OBJECTS)
$(BUILD)/libhfsh.a $(BUILD)/tests/support.a:
	@mkdir -p $(@D)
	@$(RM) $@
	@$(AR) rcs $@ $^

$(BUILD)/objects/%.o: %.c $(BUILD)/flags | $(PROTO_HEADERS)
	@mkdir -p $(@D)
	@echo "  CC  $<"
	@$(COMPILE) $(WARNINGS) -MD -MP -c -o $@ $<

$(BUILD)/generated/%.pb-c.c $(BUILD)/generated/%.pb-c.h: %.proto
	@mkdir -p $(BUILD)/generated
	protoc-c --c_out=$(BUILD)/generated $<

$(BUILD)/generated/%.pb-c.o: $(BUILD)/generated/%.pb-c.c $(BUILD)/flags | $(PROTO_HEADERS)
	@$(COMPILE) -c -o $@ $<

# Rewrites the target only when its text changes, so that what depends on it is rebuilt only then.
refresh = @mkdir -p $(@D); echo '$1' | cmp -s - $@ || echo '$1' >$@

$(BUILD)/flags: FORCE
	$(call refresh,$(COMPILE) $(LDFLAGS))

# cli/commands/NAME/ defines NAME_command, and so enters the command table.
$(BUILD)/generated/commands.inc: FORCE
	$(call refresh,$(foreach name,$(COMMANDS),COMMAND($(name))))

$(BUILD)/objects/cli/command/table.o: $(BUILD)/generated/commands.inc

generated: $(PROTO_HEADERS) $(BUILD)/generated/commands.inc

print-compile-flags:
	@echo $(COMPILE_FLAGS) $(PYTHON_CFLAGS)

$(BUILD)/tests/unit/%: $(BUILD)/objects/tests/unit/%.o $(BUILD)/tests/support.a $(BUILD)/libhfsh.a
	@mkdir -p $(@D)
	@$(LINK) -o $@ $^ $(shell $(PKG_CONFIG) --libs cmocka) $(CORE_LIBS)

# See tests/fuzz/run.
$(BUILD)/fuzzer: $(BUILD)/tests/support.a $(BUILD)/libhfsh.a
	@$(LINK) -fsanitize=fuzzer -o $@ $^ $(CORE_LIBS)

test-programs: all $(UNIT_TESTS)

# ONLY=WORD runs the tests whose path holds WORD.
test: test-programs
	@BUILD=$(BUILD) LINK='$(LINK)' LIBS='$(CORE_LIBS)' $(PYTHON) tests/run.py $(ONLY)

test-tables: all
	@BUILD=$(BUILD) $(PYTHON) tests/tables/run.py $(ONLY)

conformance bench: all
	@PATH="$(abspath $(BUILD)):$$PATH" BUILD=$(abspath $(BUILD)) $(PYTHON) tests/$@/run.py $(ONLY)

clean:
	$(RM) -r $(BUILD)

-include $(wildcard cli/packaging/*.mk tests/*/*.mk)
-include $(shell find $(BUILD)/objects -name '*.d' 2>/dev/null)
