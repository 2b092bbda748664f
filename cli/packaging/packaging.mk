# make install | uninstall | deb

BINDIR     ?= $(PREFIX)/bin
LIBDIR     ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR    ?= $(PREFIX)/share
ZSHDIR     ?= $(DATADIR)/zsh/site-functions
OBJCOPY    ?= $(shell $(CC) -print-prog-name=objcopy)

PUBLIC_HEADERS := $(wildcard core/include/hfsh/*.h)
VERSION        := $(shell sed -n 's/^.define HF_VERSION "\(.*\)"/\1/p' $(PUBLIC_HEADERS))
SONAME         := libhfsh.so.$(firstword $(subst ., ,$(VERSION)))
PUBLIC_NAMES    = $(shell sed -n 's/^HF_API [a-z_ ]*[ *]\(hf_[a-z_]*\)[^a-z_ ].*/\1/p' $(PUBLIC_HEADERS))

# Each is MODE:SOURCE:TARGET.
INSTALLED = \
	755:$(BUILD)/hfsh:$(BINDIR)/hfsh \
	644:$(BUILD)/lib/libhfsh.a:$(LIBDIR)/libhfsh.a \
	644:$(BUILD)/lib/$(SONAME):$(LIBDIR)/$(SONAME) \
	$(foreach header,$(PUBLIC_HEADERS),644:$(header):$(INCLUDEDIR)/hfsh/$(notdir $(header))) \
	$(foreach driver,$(wildcard cli/spark/*.py),644:$(driver):$(DATADIR)/hfsh/$(notdir $(driver))) \
	644:README.md:$(DATADIR)/doc/hfsh/README.md \
	$(foreach sample,$(wildcard samples/*.c),644:$(sample):$(DATADIR)/doc/hfsh/$(notdir $(sample))) \
	644:$(BUILD)/completions/bash:$(DATADIR)/bash-completion/completions/hfsh \
	644:$(BUILD)/completions/zsh:$(ZSHDIR)/_hfsh \
	644:$(BUILD)/completions/fish:$(DATADIR)/fish/vendor_completions.d/hfsh.fish \
	$(foreach page,$(wildcard man/*.[1-9]),644:$(page):$(DATADIR)/man/man$(subst .,,$(suffix $(page)))/$(notdir $(page)))
installed_field = $(word $1,$(subst :, ,$2))
PC_FILE = $(DESTDIR)$(LIBDIR)/pkgconfig/hfsh.pc

.PHONY: installable install uninstall deb

installable: $(foreach file,$(INSTALLED),$(call installed_field,2,$(file)))
test-programs: $(if $(call matching,tests/cli/install.t tests/cli/test_deb.py),installable)
bench: $(BUILD)/lib/$(SONAME)

# What the public functions need of the library, as one object with no other global names.
$(BUILD)/lib/hfsh.o: $(BUILD)/libhfsh.a $(PUBLIC_HEADERS)
	@mkdir -p $(@D)
	@$(CC) -r -nostdlib $(addprefix -u ,$(PUBLIC_NAMES)) -o $@ $<
	@$(OBJCOPY) --localize-hidden $@

$(BUILD)/lib/libhfsh.a: $(BUILD)/lib/hfsh.o
	@$(AR) rcs $@ $<

$(BUILD)/lib/$(SONAME): $(BUILD)/lib/hfsh.o
	@echo "  LD  $@"
	@$(LINK) -shared -Wl,-soname,$(SONAME) -o $@ $< $(CORE_LIBS)
	@ln -sf $(SONAME) $(@D)/libhfsh.so

$(BUILD)/completions/generate: $(call objects,cli/packaging/completions.c) \
		$(filter-out %/cli/main.o,$(CLI_OBJECTS)) $(BUILD)/libhfsh.a
	@mkdir -p $(@D)
	@$(LINK) -o $@ $^ $(PROGRAM_LIBS)

$(addprefix $(BUILD)/completions/,bash zsh fish): $(BUILD)/completions/generate
	@$(EMULATOR) $< $(@F) >$@

install: installable
	@set -e; $(foreach file,$(INSTALLED),install -D -m $(call installed_field,1,$(file)) \
		$(call installed_field,2,$(file)) '$(DESTDIR)$(call installed_field,3,$(file))';)
	@ln -sf $(SONAME) '$(DESTDIR)$(LIBDIR)/libhfsh.so'
	@printf '%s\n' 'libdir=$(LIBDIR)' 'includedir=$(INCLUDEDIR)' '' 'Name: hfsh' \
		'Description: Read and write Apache HBase HFiles' 'Version: $(VERSION)' \
		'Cflags: -I$${includedir}' 'Libs: -L$${libdir} -lhfsh' \
		'Libs.private: $(CORE_LIBS)' | install -D -m 644 /dev/stdin '$(PC_FILE)'
	@$(if $(DESTDIR),,[ "$$(id -u)" != 0 ] || ldconfig || true)
	@echo 'Installed in $(DESTDIR)$(PREFIX)'

uninstall:
	@$(RM) $(foreach file,$(INSTALLED),'$(DESTDIR)$(call installed_field,3,$(file))') \
		'$(DESTDIR)$(LIBDIR)/libhfsh.so' '$(PC_FILE)'
	@for own in '$(INCLUDEDIR)/hfsh' '$(DATADIR)/hfsh' '$(DATADIR)/doc/hfsh'; do \
		rmdir '$(DESTDIR)'"$$own" 2>/dev/null || true; done

deb: installable
	@$(RM) -r $(BUILD)/deb
	@$(MAKE) install DESTDIR=$(abspath $(BUILD))/deb/debian/hfsh PREFIX=/usr \
		LIBDIR=/usr/lib/$$(dpkg-architecture -qDEB_HOST_MULTIARCH) \
		ZSHDIR=/usr/share/zsh/vendor-completions >/dev/null
	@cli/packaging/make-deb $(BUILD)/deb $(VERSION) $(BUILD)
