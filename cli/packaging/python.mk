# make wheel: the Python package, with the library inside. Its setup.py calls python-library.

.PHONY: wheel python-library

DEBIAN_PACKAGES += python3-pip
PYTHON_CFLAGS = -isystem $(shell $(PYTHON) -c 'import sysconfig; print(sysconfig.get_path("include"))')
$(BUILD)/objects/cli/python/%.o: WARNINGS += $(PYTHON_CFLAGS)

python-library: $(BUILD)/lib/libhfsh.a
	@echo -s -Wl,--exclude-libs,ALL $(CORE_LIBS) >$(BUILD)/lib/link-flags

wheel:
	@$(RM) -r $(BUILD)/hfsh-*.whl cli/python/build
	@$(PYTHON) -m pip wheel --quiet --disable-pip-version-check --no-deps -w $(BUILD) ./cli/python
	@ls $(BUILD)/hfsh-*.whl
