# hfsh with the time of day coming from tests/cli/clock.c.

$(BUILD)/tests/clocked-hfsh: $(call objects,tests/cli/clock.c) $(CLI_OBJECTS) $(BUILD)/libhfsh.a
	@mkdir -p $(@D)
	@$(LINK) -Xlinker --wrap=hf_time_now -o $@ $^ $(PROGRAM_LIBS)

test-programs: $(if $(call matching,tests/cli/test_sync_cells.py),$(BUILD)/tests/clocked-hfsh)
