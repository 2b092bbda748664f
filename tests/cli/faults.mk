# hfsh with the calls that can fail going through tests/cli/faults.c.

FAULTY_CALLS = $(shell sed -n 's/^FAULTY.\([a-z0-9]*\),.*/\1/p' tests/cli/faults.c)

$(BUILD)/tests/faulty-hfsh: $(call objects,tests/cli/faults.c) $(CLI_OBJECTS) $(BUILD)/libhfsh.a
	@mkdir -p $(@D)
	@$(LINK) $(foreach name,main $(FAULTY_CALLS),-Xlinker --wrap=$(name)) -o $@ $^ \
		$(PROGRAM_LIBS)

test-programs: $(if $(call matching,tests/cli/test_faults.py),$(BUILD)/tests/faulty-hfsh)
test-tables: $(BUILD)/tests/faulty-hfsh
