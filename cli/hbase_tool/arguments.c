/* The tool's command line: Hadoop's generic options, then its own, as Commons CLI reads them. */
#include <getopt.h>

#include "cli/command/signals.h"
#include "cli/hbase_tool/tool.h"
#include "cli/options/arguments.h"
#include "cli/run/invocation.h"
#include "core/base/text.h"
#include "core/io/hadoop/conf.h"

#define ROOT_PROPERTY "hbase.rootdir"

const struct option_spec tool_options[] = {
    {"file", "FILE", "the file to read", .kind = VALUE_PATH, .letter = 'f'},
    {"region", "NAME", "every file of the region with this full name", .letter = 'r'},
    {"printkv", NULL, "print keys, values and tags", .letter = 'p'},
    {"printkey", NULL, "print keys", .letter = 'e'},
    {"seekToRow", "ROW", "scan this row alone", .letter = 'w'},
    {"printmeta", NULL, "print the trailer, file info, mid-key and bloom filters", .letter = 'm'},
    {"printblocks", NULL, "print the root of the index", .letter = 'b'},
    {"printblockheaders", NULL, "print block headers", .letter = 'h'},
    {"stats", NULL, "print statistics of sizes", .letter = 's'},
    {"details", NULL, "the same, with counts by range", .letter = 'd'},
    {"checkrow", NULL, "warn of rows out of order", .letter = 'k'},
    {"checkfamily", NULL, "warn of a family that changes, or is not in the path", .letter = 'a'},
    {"checkMobIntegrity", NULL, "report references to missing MOB files", .letter = 'i'},
    {"verbose", NULL, "name each file, and count the cells", .letter = 'v'},
    {0},
};

const char tool_usage[] =
    "usage: hfile [-a] [-b] [-d] [-e] [-f <arg> | -r <arg>] [-h] [-i] [-k] [-m]\n"
    "       [-p]  [-s] [-v] [-w <arg>]\n"
    " -a,--checkfamily         Enable family check\n"
    " -b,--printblocks         Print block index meta data\n"
    " -d,--details             Print detailed statistics, including counts by\n"
    "                          range\n"
    " -e,--printkey            Print keys\n"
    " -f,--file <arg>          File to scan. Pass full-path; e.g.\n"
    "                          hdfs://a:9000/hbase/hbase:meta/12/34\n"
    " -h,--printblockheaders   Print block headers for each block.\n"
    " -i,--checkMobIntegrity   Print all cells whose mob files are missing\n"
    " -k,--checkrow            Enable row order check; looks for out-of-order\n"
    "                          keys\n"
    " -m,--printmeta           Print meta data of file\n"
    " -p,--printkv             Print key/value pairs\n"
    " -r,--region <arg>        Region to scan. Pass region name; e.g.\n"
    "                          'hbase:meta,,1'\n"
    " -s,--stats               Print statistics\n"
    " -v,--verbose             Verbose output; emits file and meta data\n"
    "                          delimiters\n"
    " -w,--seekToRow <arg>     Seek to this row and print all the kvs for this\n"
    "                          row only\n";

static bool is_general(const struct option_spec *spec)
{
    for (const struct option_spec *own = tool_options; own->name; own++) {
        if (spec == own)
            return false;
    }
    return spec != NULL;
}

/* They count only in their long form, so that no run of HBase's flags is taken for one. */
static hf_status take_general_options(struct invocation *call, hf_error *err)
{
    size_t kept = 0, options_before = call->options.count;
    for (size_t at = 0; at < call->arg_count; at++) {
        const char *word = call->args[at];
        const char *next = at + 1 < call->arg_count ? call->args[at + 1] : NULL;
        const struct option_spec *spec =
            hf_starts_with(word, "--") ? option_of_word(call->command, word) : NULL;
        if (!spec || !is_general(spec)) {
            call->args[kept++] = word;
            continue;
        }
        const char *value = strchr(word, '=') ? strchr(word, '=') + 1 : spec->bare;
        if (option_takes_next(spec, word, next)) {
            value = next;
            at++;
        }
        if (spec->value && !value)
            return hf_fail(err, HF_EUSAGE, "--%s needs a value: %s", spec->name, spec->value);
        struct given_option given = {.spec = spec, .value = value ? value : ""};
        HF_TRY(HF_ARRAY_PUSH(&call->options, given, err));
    }
    call->arg_count = kept;
    if (call->options.count == options_before)
        return HF_OK;
    signals_watch(NULL);
    hf_context_free(call->context);
    call->context = NULL;
    return invocation_prepare(call, err);
}

static hf_status read_root_from(struct tool *tool, const char *path, hf_error *err)
{
    struct invocation *call = tool->call;
    hf_hadoop_conf conf = {0};
    hf_status status = hf_hadoop_conf_read(&conf, call->context, path, err);
    if (status == HF_OK && !tool->root)
        tool->root = hf_hadoop_conf_get(&conf, ROOT_PROPERTY, &call->arena);
    hf_hadoop_conf_release(&conf);
    return status;
}

/* Sets *count to the words that they take. Of all that they can say, only the root matters. */
static hf_status read_generic_options(size_t *count, struct tool *tool, hf_error *err)
{
    static const char *const with_value[] = {"-D",     "-conf",    "-fs",       "-jt",
                                             "-files", "-libjars", "-archives", "-tokenCacheFile"};
    const struct invocation *call = tool->call;
    for (*count = 0; *count < call->arg_count; ++*count) {
        const char *word = call->args[*count];
        const char *value = hf_starts_with(word, "-D") && word[2] ? word + 2 : NULL;
        for (size_t i = 0; i < HF_COUNT(with_value) && *count + 1 < call->arg_count; i++) {
            if (strcmp(word, with_value[i]) == 0)
                value = call->args[++*count];
        }
        if (!value)
            break;
        if (word[1] == 'D' && hf_starts_with(value, ROOT_PROPERTY "="))
            tool->root = value + strlen(ROOT_PROPERTY "=");
        else if (strcmp(word, "-conf") == 0)
            HF_TRY(read_root_from(tool, value, err));
    }
    return HF_OK;
}

/* Moves the words that are no options to words[*first_path..]. words[0] is not looked at. */
static hf_status read_own_options(size_t *first_path, struct tool *tool, char **words, size_t count,
                                  hf_error *err)
{
    struct option longs[HF_COUNT(tool_options)] = {0};
    char letters[2 * HF_COUNT(tool_options)] = ":";
    for (size_t i = 0, end = 1; tool_options[i].name; i++) {
        const struct option_spec *spec = &tool_options[i];
        longs[i] = (struct option){spec->name, spec->value != NULL, NULL, spec->letter};
        letters[end++] = spec->letter;
        if (spec->value)
            letters[end++] = ':';
    }
    optind = 0;
    for (int letter; (letter = getopt_long_only((int)count, words, letters, longs, NULL)) != -1;) {
        char flag[] = {'-', (char)optopt, 0};
        if (letter == ':' || letter == '?')
            return hf_fail_fix(err, HF_EUSAGE, "`hfile --help` lists the options",
                               letter == ':' ? "%s needs a value" : "unknown option %s",
                               hf_show(hf_bytes_of(optopt ? flag : words[optind - 1])).text);
        if (!tool->given[letter])
            tool->given[letter] = optarg ? optarg : "";
    }
    *first_path = (size_t)optind;
    if (tool->given['f'] && tool->given['r'])
        return hf_fail(err, HF_EUSAGE, "-f and -r exclude each other");
    return HF_OK;
}

/* Bytes.toBytesBinary: an escape needs upper-case digits, and a character gives its low byte. */
static hf_status read_row(struct tool *tool, const char *text, hf_error *err)
{
    struct invocation *call = tool->call;
    uint8_t *row = hf_arena_bytes(&call->arena, strlen(text));
    size_t length = 0;
    bool surprising = false;
    HF_TRY(hf_arena_check(&call->arena, err));
    for (size_t step; *text; text += step) {
        uint32_t character = (uint8_t)*text;
        step = 1;
        if (character > 0x7F) {
            size_t size = hf_utf8_decode(&character, hf_bytes_at(text, strnlen(text, 4)));
            step = HF_MAX(size, 1);
            surprising = true;
        } else if (hf_starts_with(text, "\\x")) {
            if (strspn(text + 2, "0123456789ABCDEF") < 2) {
                surprising = true;
                continue;
            }
            character = (uint32_t)hf_hex_pair(hf_bytes_at(text + 2, 2));
            step = 4;
        }
        row[length++] = (uint8_t)character;
    }
    if (surprising)
        warn(call, "HBase reads -w as the row %s; give other bytes as \\xHH in upper case",
             safe_bytes(call, hf_bytes_at(row, length)));
    return hf_selection_set_row(&tool->selection, hf_bytes_at(row, length), &call->arena, err);
}

hf_status tool_read_arguments(struct tool *tool, hf_error *err)
{
    struct invocation *call = tool->call;
    size_t generic, first_path;
    HF_TRY(take_general_options(call, err));
    HF_TRY(read_generic_options(&generic, tool, err));

    size_t count = 1 + call->arg_count - generic;
    char **words = hf_arena_array(&call->arena, count + 1, sizeof *words);
    if (!words)
        return hf_fail_memory(err);
    words[0] = (char *)call->command->name;
    for (size_t i = 1; i < count; i++)
        words[i] = (char *)call->args[generic + i - 1];
    if (count == 1)
        return HF_END;
    HF_TRY(read_own_options(&first_path, tool, words, count, err));
    if (tool->given['w'] && !*tool->given['w'])
        return HF_OK;
    if (tool->given['w'])
        HF_TRY(read_row(tool, tool->given['w'], err));
    return tool_find_files(tool, words + first_path, count - first_path, err);
}
