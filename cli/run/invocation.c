#include "cli/run/invocation.h"

#include <errno.h>
#include <signal.h>
#include <strings.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "cli/command/signals.h"
#include "cli/options/arguments.h"
#include "cli/options/names.h"
#include "cli/options/options.h"
#include "cli/output/json_result.h"
#include "cli/run/help.h"
#include "cli/shell/state/state.h"
#include "core/base/escape.h"
#include "core/base/text.h"
#include "core/io/io.h"
#include "core/io/text.h"
#include "core/text/format.h"

#define LEAST_MEMORY (1 * HF_MIB)
#define LARGEST_KEY_FILE (4 * HF_KIB)
#define LARGEST_DICTIONARY (64 * HF_MIB)

static unsigned terminal_width(void)
{
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0)
        return 0;
    return size.ws_col ? size.ws_col : 80;
}

struct invocation invocation_begin(const struct command *command)
{
    return (struct invocation){
        .command = command, .out = stdout, .width = terminal_width(), .origin = "hfsh"};
}

static bool wants_color(const struct invocation *call)
{
    const char *choice = option_text(call, "color");
    if (choice && strcasecmp(choice, "auto") != 0)
        return strcasecmp(choice, "always") == 0;
    const char *no_color = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    bool in_script = call->shell && !call->shell->interactive;
    return call->width && !in_script && !(no_color && *no_color) &&
           !(terminal && strcmp(terminal, "dumb") == 0);
}

static hf_status parse_master_key(hf_buffer *key, hf_bytes text, hf_error *err)
{
    text = hf_bytes_trim(text);
    if (hf_bytes_starts_with(text, HF_LITERAL("0x")) ||
        hf_bytes_starts_with(text, HF_LITERAL("0X")))
        text = hf_bytes_after(text, 2);
    HF_TRY(hf_unhex(key, text, err));
    if (key->len != 16 && key->len != 24 && key->len != 32)
        return hf_fail(err, HF_EDATA, "the key has %zu hex digits", 2 * key->len);
    return HF_OK;
}

static hf_status read_master_key(hf_context *context, const char *path, hf_error *err)
{
    hf_buffer text = {0};
    hf_status status = hf_read_text_file(&text, context, path, LARGEST_KEY_FILE, err);
    if (status == HF_OK)
        status = parse_master_key(&context->master_key, hf_buffer_bytes(&text), err);
    if (text.ptr)
        explicit_bzero(text.ptr, text.len);
    hf_buffer_release(&text);
    if (hf_is_data_fault(status)) {
        hf_error_advise(err, "a key file holds the AES master key as 32, 48 or 64 hex digits");
        status = err->status = HF_EKEY;
    }
    return hf_in_file(status, path, err);
}

hf_status invocation_prepare(struct invocation *call, hf_error *err)
{
    if (call->context)
        return HF_OK;
    uint64_t threads = 0, memory = 0, max_block_size = 0;
    HF_TRY(option_number(&threads, call, "threads", 1, HF_MAX_THREADS, err));
    HF_TRY(option_size(&memory, call, "memory", LEAST_MEMORY, SIZE_MAX / 2, err));
    HF_TRY(option_size(&max_block_size, call, "max-block-size", 1, (uint64_t)INT32_MAX + 1, err));
    hf_context_options options = {.threads = (unsigned)threads,
                                  .memory = (size_t)memory,
                                  .max_block_size = (size_t)max_block_size};
    HF_TRY(hf_context_create(&call->context, &options, err));
    hf_context *context = call->context;
    context->webhdfs = option_text(call, "webhdfs");
    context->notes_origins = find_option(call->command, "no-encrypt"); /* it writes cells */
    context->datasets_are_origins = false;
    context->output_context = call->shell ? call->shell->output_context : NULL;
    signals_watch(context);

    const char *key_file = option_text(call, "key-file");
    const char *dictionary = option_text(call, "dictionary");
    if (key_file)
        HF_TRY(read_master_key(context, key_file, err));
    if (!dictionary)
        return HF_OK;
    hf_status status =
        hf_read_file(&context->dictionary, context, dictionary, LARGEST_DICTIONARY, err);
    return hf_in_setting(status, dictionary, err);
}

/* Before the first request, which could fail for a misleading cause on the wrong cluster. */
static hf_status check_clusters(struct invocation *call, hf_error *err)
{
    for (size_t i = 0; i < call->arg_count; i++) {
        if (argument_kind(call->command, i) == VALUE_PATH)
            HF_TRY(hf_path_check_cluster(call->context, call->args[i], err));
    }
    for (size_t i = 0; i < call->options.count; i++) {
        if (call->options.items[i].spec->kind == VALUE_PATH &&
            !call->options.items[i].from_settings)
            HF_TRY(hf_path_check_cluster(call->context, call->options.items[i].value, err));
    }
    return HF_OK;
}

static hf_status run_command(struct invocation *call, hf_error *err)
{
    call->quiet = option_given(call, "quiet");
    call->color = wants_color(call);
    if (option_given(call, "help"))
        return print_command_help(call, call->command, err);
    if (call->command->shell_only && !call->shell)
        return hf_fail_fix(err, HF_EUSAGE, "start it with `hfsh [PATH]`, or use `hfsh -c 'A; B'`",
                           "`%s` is a command of the shell", call->command->name);
    if (call->command->path_is_optional && !call->workspace && call->arg_count == 1) {
        call->args[call->arg_count++] = call->args[0];
        call->args[0] = "";
    }
    HF_TRY(check_argument_count(call, err));
    HF_TRY(invocation_prepare(call, err));
    HF_TRY(check_clusters(call, err));
    HF_TRY(resolve_names(call, call->shell ? call->shell->names : NULL, err));
    if (call->shell && (call->workspace || call->command->arg_kinds[0] == VALUE_ROW))
        call->table_name = call->shell->table.name;
    hf_status status = call->command->run(call, err);
    HF_TRY(check_json_memory(err));
    HF_TRY(status);
    /* Text that could not be built was printed as "". */
    return hf_arena_check(&call->arena, err);
}

/* Gives the first failure. */
static hf_status finish_json(struct invocation *call, hf_status status, hf_error *err)
{
    if (status < 0)
        json_note_failure(call, err);
    hf_error later;
    hf_status finished = json_finish(call, status < 0 ? &later : err);
    return status < 0 || finished == HF_OK ? status : finished;
}

hf_status invocation_run(struct invocation *call, hf_error *err)
{
    watch_json_memory();
    call->json.wanted =
        option_given(call, "json") || hf_format_is_json(option_text(call, "format"));
    /* The shell closes a redirection before it ends the invocation. */
    return finish_json(call, run_command(call, err), err);
}

int invocation_end(struct invocation *call, hf_status status, hf_error *err)
{
    progress_hide(call);
    status = finish_json(call, status, err);
    call->json.wanted = false;
    hf_error flush_failure;
    hf_status flushed = flush_output(call, status < 0 ? &flush_failure : err);
    if (status >= 0)
        status = flushed;

    if (status == HF_ECANCELLED && signals_caught())
        call->exit_code = EXIT_SIGNAL_BASE + signals_caught();
    else if (call->write_errno == EPIPE)
        call->exit_code = EXIT_SIGNAL_BASE + SIGPIPE;
    else if (status < 0)
        report_failure(call, err);
    if (call->write_errno)
        clearerr(call->out);

    signals_watch(NULL);
    hf_context_free(call->context);
    free(call->options.items);
    hf_arena_release(&call->arena);
    return call->exit_code;
}
