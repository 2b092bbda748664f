/* The shell's lines, those of HBase's shell among them. */
#include "cli/shell/syntax/statement.h"
#include "tests/fuzz/targets.h"

/* What completion inserts for a name must be read back as that name. */
static bool quoting_reads_back(fuzz_case *each, const char *name, const char *quote)
{
    hf_buffer text = {0};
    hf_buffer_printf(&text, "dump ''%s", quote);
    statement_quote(&text, name, *quote);
    hf_buffer_append_text(&text, quote);
    const char *line = hf_buffer_text(&text);
    struct statement statement = {0};
    bool reads_back = statement_parse(&statement, &line, &each->arena, &each->err) == HF_OK &&
                      statement.words.count == 2 && strcmp(statement.words.items[1], name) == 0;
    statement_release(&statement);
    hf_buffer_release(&text);
    return reads_back;
}

hf_status fuzz_shell(fuzz_case *each)
{
    const char *line = (const char *)each->input.ptr;
    static const char *const quotes[] = {"", "'", "\""};
    for (size_t i = 0; i < HF_COUNT(quotes); i++)
        if (!quoting_reads_back(each, line, quotes[i]))
            return hf_fail(&each->err, HF_EIO, "it does not read back within <%s>", quotes[i]);
    hf_status status = HF_OK;
    while (*line && status == HF_OK) {
        struct statement statement = {0};
        status = statement_parse(&statement, &line, &each->arena, &each->err);
        statement_release(&statement);
    }
    return status;
}
