# The programs with fuzz targets get their HTTP replies from tests/fuzz/reply.c, and use no socket.

$(BUILD)/fuzzer $(BUILD)/tests/unit/fuzz/%: private CORE_LIBS += -Xlinker --wrap=hf_http_send_once
