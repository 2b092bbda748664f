/* Running lines without a terminal: from a file, a pipe or -c. */
#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>

#include "cli/command/signals.h"
#include "cli/shell/shell.h"
#include "cli/shell/syntax/statement.h"
#include "core/base/number.h"
#include "core/base/text.h"
#include "core/io/charset.h"

#define LONGEST_LINE (16 * HF_MIB)
#define DEEPEST_SOURCING 16

struct script {
    FILE *file;
    const char *name;
    bool is_argument; /* of -c */
    int64_t lines_read;
    bool after_carriage_return;
    hf_converter converter;
    hf_buffer converted;
    size_t taken; /* of `converted` */
    bool ended;
};

static hf_status fail_in_line(const struct script *script, hf_status status, hf_error *err)
{
    err->line = script->lines_read + 1;
    return hf_in_file(status, script->name, err);
}

/* Not from an hf_text, which waits for a full buffer: a program may feed us a line at a time. */
static hf_status read_byte(int *byte, struct script *script, hf_error *err)
{
    while (script->taken == script->converted.len) {
        /* A signal that came as the last command ended would not interrupt this read. */
        *byte = script->ended || signals_caught() ? EOF : getc(script->file);
        if (*byte == EOF && signals_caught())
            return hf_fail(err, HF_ECANCELLED, "interrupted");
        if (*byte == EOF && ferror(script->file))
            return hf_fail_errno(err, errno, "read", script->name);
        bool passes = script->ended || hf_converter_is_idle(&script->converter);
        script->ended = *byte == EOF;
        if (passes)
            return HF_OK;
        uint8_t piece = (uint8_t)*byte;
        script->taken = script->converted.len = 0;
        hf_status status = hf_convert(&script->converted, &script->converter,
                                      hf_bytes_at(&piece, !script->ended), script->ended, err);
        if (status == HF_EDATA)
            hf_error_advise(err, "save the script as UTF-8");
        HF_TRY(hf_in_setting(status, NULL, err));
    }
    *byte = script->converted.ptr[script->taken++];
    return HF_OK;
}

/* A file in another charset would store other bytes than the same words typed. */
static hf_status check_charset(hf_bytes line, const struct script *script, hf_error *err)
{
    if (script->is_argument || hf_utf8_valid(line) ||
        hf_bytes_starts_with(hf_bytes_trim(line), HF_LITERAL("#")))
        return HF_OK;
    return hf_fail_fix(err, HF_EUSAGE, "save the script as UTF-8, or write the bytes as \\xHH",
                       "the line is not UTF-8");
}

/* Ends with LF, CRLF or CR, and reads no further. */
static hf_status append_line(hf_buffer *line, struct script *script, hf_error *err)
{
    size_t start = line->len;
    int byte;
    HF_TRY(read_byte(&byte, script, err));
    if (byte == '\n' && script->after_carriage_return)
        HF_TRY(read_byte(&byte, script, err));
    if (byte == EOF)
        return HF_END;
    while (byte != EOF && byte != '\n' && byte != '\r') {
        if (byte == '\0')
            return hf_fail_fix(
                err, HF_EUSAGE, "save the script as UTF-8",
                "a NUL byte: this is UTF-16 without a byte order mark, or no script");
        if (line->len >= LONGEST_LINE)
            return hf_fail(err, HF_EUSAGE, "the line is longer than %s",
                           hf_show_size(LONGEST_LINE).text);
        hf_buffer_append_byte(line, (uint8_t)byte);
        HF_TRY(read_byte(&byte, script, err));
    }
    HF_TRY(hf_buffer_check(line, err));
    HF_TRY(check_charset(hf_bytes_after(hf_buffer_bytes(line), start), script, err));
    script->after_carriage_return = byte == '\r';
    script->lines_read++;
    return HF_OK;
}

/* A statement that the script leaves open is passed on, to fail where it is read. */
static hf_status read_line(struct line_joiner *line, struct script *script, hf_error *err)
{
    *line = (struct line_joiner){.text = line->text};
    line->text.len = 0;
    hf_status status = append_line(&line->text, script, err);
    bool is_at_end = status == HF_END;
    while (status == HF_OK && line_goes_on(line))
        status = append_line(&line->text, script, err);
    if (status == HF_EUSAGE)
        return fail_in_line(script, status, err);
    return status < 0 || is_at_end ? status : hf_buffer_check(&line->text, err);
}

static hf_status run_lines(int *exit_code, struct shell *shell, struct script *script,
                           hf_error *err)
{
    struct line_joiner line = {0};
    hf_buffer origin = {0};
    hf_status status = HF_OK;
    bool failed = false;
    *exit_code = EXIT_OK;
    while (status == HF_OK && !failed && !shell->leaving) {
        origin.len = 0;
        hf_buffer_append_text(&origin, "hfsh: ");
        hf_escape_controls(&origin, hf_bytes_of(script->name));
        hf_buffer_printf(&origin, ": line %" PRId64, script->lines_read + 1);
        status = origin.failed ? hf_fail_memory(err) : read_line(&line, script, err);
        if (status != HF_OK)
            break;
        int code =
            shell_run_line(&failed, shell, hf_buffer_text(&line.text), hf_buffer_text(&origin));
        if (code != NOTHING_RAN)
            *exit_code = code;
    }
    hf_buffer_release(&line.text);
    hf_buffer_release(&script->converted);
    hf_converter_release(&script->converter);
    hf_buffer_release(&origin);
    return status == HF_END ? HF_OK : status;
}

/* Takes over the file, which is NULL if it could not be opened. */
static hf_status run_script(int *exit_code, struct shell *shell, FILE *file, const char *name,
                            hf_error *err)
{
    if (!file)
        return hf_fail_errno(err, errno, "open", name);
    hf_status status;
    if (++shell->script_depth > DEEPEST_SOURCING)
        status = hf_fail_fix(err, HF_EUSAGE, "does a script source itself?",
                             "scripts are nested more than %d deep", DEEPEST_SOURCING);
    else
        status = run_lines(
            exit_code, shell,
            &(struct script){.file = file, .name = name, .is_argument = fileno(file) < 0}, err);
    shell->script_depth--;
    if (file != stdin)
        fclose(file);
    return status;
}

hf_status shell_run_script_file(int *exit_code, struct shell *shell, const char *path,
                                hf_error *err)
{
    if (strcmp(path, "-") == 0)
        return run_script(exit_code, shell, stdin, "standard input", err);
    return run_script(exit_code, shell, fopen(path, "re"), path, err);
}

hf_status shell_run_script_text(int *exit_code, struct shell *shell, const char *text,
                                hf_error *err)
{
    return run_script(exit_code, shell, fmemopen((void *)text, strlen(text), "r"), "-c", err);
}

bool looks_like_script(const char *path)
{
    struct stat status;
    if (hf_ends_with(path, ".hfsh") || strcmp(path, "-") == 0)
        return true;
    if (stat(path, &status) != 0 || S_ISDIR(status.st_mode))
        return false;
    if (!S_ISREG(status.st_mode))
        return true;
    char start[256];
    FILE *file = fopen(path, "re");
    size_t length = file ? fread(start, 1, sizeof start, file) : 0;
    if (file)
        fclose(file);
    hf_error ignored;
    hf_converter converter = {0};
    hf_buffer text = {0};
    bool is_text =
        hf_convert(&text, &converter, hf_bytes_at(start, length), false, &ignored) == HF_OK &&
        length > 0 && strlen(hf_buffer_text(&text)) == text.len;
    hf_converter_release(&converter);
    hf_buffer_release(&text);
    return is_text;
}
