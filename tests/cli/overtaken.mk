# hfsh with its looks at the file system going through tests/cli/overtaken.c.

$(BUILD)/tests/overtaken-hfsh: $(call objects,tests/cli/overtaken.c) $(CLI_OBJECTS) $(BUILD)/libhfsh.a
	@mkdir -p $(@D)
	@$(LINK) $(foreach name,opendir fstatat64 open64,-Xlinker --wrap=$(name)) -o $@ $^ \
		$(PROGRAM_LIBS)

test-programs: $(if $(call matching,tests/cli/test_changing_table.py),$(BUILD)/tests/overtaken-hfsh)
