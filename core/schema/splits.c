#include "core/schema/splits.h"

#include "core/base/text.h"
#include "core/io/io.h"
#include "core/io/text.h"
#include "core/schema/schema_draft.h"
#include "core/schema/split_keys.h"

#define MAX_SPLITS_FILE (256 * HF_MIB)
#define MAX_RUBY_TEXT (16 * HF_MIB)

/* ---- A key a line ---- */

/* HBase takes every line literally, so these would be keys; but they may well be slips. */
static const char *doubt_about(hf_bytes line)
{
    if (hf_line_trim(line).len != line.len)
        return "starts or ends with a blank";
    if (line.len > 1 && strchr("'\"", line.ptr[0]) &&
        memchr(line.ptr + 1, line.ptr[0], line.len - 1))
        return "is quoted";
    if (hf_bytes_starts_with(line, HF_LITERAL("# ")))
        return "looks like a comment";
    if (hf_is_shell_line(line) || hf_text_holds(line, " => "))
        return "looks like text of HBase's shell";
    return NULL;
}

static hf_status fail_doubting(hf_bytes line, hf_error *err)
{
    uint8_t last = line.ptr[line.len - 1];
    uint8_t odd = last == ' ' || last == '\t' ? last : line.ptr[0];
    if (hf_text_holds(line, " => ") || hf_is_shell_line(line))
        odd = hf_text_holds(line, ">") ? '>' : ' ';
    hf_error_set(err, HF_EDATA, NULL, -1, "the line %s, and HBase would take all of it for a key",
                 doubt_about(line));
    hf_error_advise(
        err, "leave just the key on each line; or, if this is the key, write \\x%02X for each '%c'",
        odd, odd == '\t' ? ' ' : odd);
    return HF_EDATA;
}

static size_t key_length(hf_bytes line)
{
    size_t length = 0;
    for (size_t at = 0; at < line.len; length++)
        at += hf_bytes_starts_with(hf_bytes_after(line, at), HF_LITERAL("\\x")) ? 4 : 1;
    return length;
}

/* Among binary keys of one length, a few start or end with the byte of a blank or a quote. */
static bool are_binary(hf_bytes text)
{
    hf_lines lines = {.rest = text};
    size_t length = 0;
    bool has_sure_key = false;
    for (hf_bytes line; hf_lines_next(&line, &lines);) {
        if (line.len == 0)
            continue;
        if (length && key_length(line) != length)
            return false;
        length = key_length(line);
        has_sure_key |= length < line.len && !doubt_about(line);
    }
    return has_sure_key;
}

static hf_status read_key_lines(hf_split_keys *keys, hf_bytes text, hf_error *err)
{
    hf_lines lines = {.rest = text};
    bool is_literal = are_binary(text);
    for (hf_bytes line; hf_lines_next(&line, &lines);) {
        if ((is_literal ? line : hf_line_trim(line)).len == 0)
            continue;
        HF_TRY(hf_in_line(!is_literal && doubt_about(line) ? fail_doubting(line, err)
                                                           : hf_split_keys_add(keys, line, err),
                          lines.number, err));
    }
    return HF_OK;
}

hf_status hf_splits_resolve(hf_splits *splits, hf_context *context, const hf_stated_splits *stated,
                            hf_arena *arena, hf_error *err)
{
    const char *path = stated->file;
    *splits = stated->splits;
    if (!path)
        return HF_OK;
    if (!context || hf_path_is_remote(path) || strcmp(path, "-") == 0)
        return hf_fail(err, HF_EUSAGE, "SPLITS_FILE must name a local file");
    hf_buffer text = {0};
    hf_split_keys keys = {.arena = arena};
    hf_status status = hf_read_text_file(&text, context, path, MAX_SPLITS_FILE, err);
    if (status == HF_ENOTFOUND)
        hf_error_advise(err, "SPLITS_FILE is looked for from the working directory");
    if (status == HF_OK)
        status = read_key_lines(&keys, hf_buffer_bytes(&text), err);
    hf_buffer_release(&text);
    return hf_in_setting(hf_split_keys_finish(splits, &keys, status, err), path, err);
}

/* ---- Ruby ---- */

/* Where a list of keys starts, or SPLITS and its kin, if that is what the text is. */
static const char *find_ruby(const char *text)
{
    const char *start = hf_ruby_after_gap(text);
    start = hf_ruby_after_blanks(start + (hf_starts_with(start, "=>") ? 2 : 0));
    const char *inner = hf_ruby_after_gap(start + (*start == '[' || *start == '{'));
    if (*start == '[')
        return (*inner && strchr("'\"", *inner)) || start[1] == ']' ? start : NULL;
    if (!hf_starts_with(inner, "SPLIT") && !hf_starts_with(inner, "NUMREGIONS"))
        return NULL;
    inner += strspn(inner, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_");
    return hf_starts_with(hf_ruby_after_blanks(inner), "=>") ? start : NULL;
}

static hf_status read_ruby_value(hf_schema_draft *draft, hf_ruby *reader, hf_error *err)
{
    hf_ruby_value *value;
    HF_TRY(hf_ruby_arguments(&value, reader, err));
    reader->at = hf_ruby_after_gap(reader->at + (*reader->at == ';'));
    if (!value || value->next || *reader->at)
        return hf_fail(err, HF_EDATA, "something follows the split keys");
    reader->at = value->source;
    draft->source = HF_FROM_CREATE;
    if (value->kind == HF_RUBY_HASH)
        return hf_draft_read_settings(&draft->settings, draft, value, false, err);
    hf_split_keys keys = {.arena = draft->arena};
    return hf_split_keys_finish(&draft->splits.splits, &keys,
                                hf_split_keys_of_array(&keys, value, err), err);
}

/* HF_END if the text is no Ruby. */
static hf_status read_ruby(hf_schema_draft *draft, hf_bytes text, hf_error *err)
{
    hf_status status = hf_create_parse(draft, text, err);
    if (status != HF_END)
        return status;
    const char *joined = hf_lines_join(text, draft->arena);
    if (!joined)
        return hf_fail_memory(err);
    hf_ruby reader = {.at = find_ruby(joined), .arena = draft->arena};
    if (!reader.at)
        return HF_END;
    status = read_ruby_value(draft, &reader, err);
    return hf_in_line(status, hf_line_number(joined, reader.at), err);
}

/* ---- Any form ---- */

static hf_status read_listing(hf_split_keys *keys, hf_bytes text, hf_error *err)
{
    text = hf_with_plain_spaces(text, keys->arena);
    HF_TRY(hf_arena_check(keys->arena, err));
    hf_lines lines = {.rest = text};
    hf_status status = hf_split_keys_of_get_splits(keys, &lines, err);
    if (status == HF_END) {
        lines = (hf_lines){.rest = text};
        status = hf_split_keys_of_list_regions(keys, &lines, err);
    }
    if (status != HF_OK)
        return hf_in_line(status, lines.number, err);
    hf_bytes next = HF_NO_BYTES;
    while (next.len == 0 && hf_lines_next(&next, &lines))
        next = hf_line_trim(next);
    if (next.len == 0 || hf_is_shell_line(next) || hf_bytes_starts_with(next, HF_LITERAL("# ")))
        return HF_OK;
    return hf_in_line(hf_fail_fix(err, HF_EDATA, "copy all that the shell prints, unchanged",
                                  "the listing should have ended, but '%s' follows",
                                  hf_show(next).text),
                      lines.number, err);
}

hf_status hf_splits_parse(hf_splits *splits, hf_context *context, hf_bytes text, hf_arena *arena,
                          hf_error *err)
{
    hf_split_keys keys = {.arena = arena};
    hf_status status = hf_split_keys_finish(splits, &keys, read_listing(&keys, text, err), err);
    if (status != HF_END)
        return status;

    hf_schema_draft draft = {.arena = arena};
    status = text.len <= MAX_RUBY_TEXT ? read_ruby(&draft, text, err) : HF_END;
    hf_draft_release(&draft);
    if (status != HF_END)
        return status < 0 ? status : hf_splits_resolve(splits, context, &draft.splits, arena, err);

    keys = (hf_split_keys){.arena = arena};
    return hf_split_keys_finish(splits, &keys, read_key_lines(&keys, text, err), err);
}

hf_status hf_splits_read(hf_splits *splits, hf_context *context, const char *path, hf_arena *arena,
                         hf_error *err)
{
    hf_buffer text = {0};
    hf_status status = hf_read_text_file(&text, context, path, MAX_SPLITS_FILE, err);
    if (status == HF_OK)
        status = hf_splits_parse(splits, context, hf_buffer_bytes(&text), arena, err);
    hf_buffer_release(&text);
    return hf_in_setting(status, path, err);
}

size_t hf_splits_region_of(const hf_splits *splits, hf_bytes row)
{
    size_t low = 0;
    size_t high = splits->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (hf_bytes_compare(splits->keys[middle], row) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

hf_row_range hf_splits_region_rows(const hf_splits *splits, size_t region)
{
    return (hf_row_range){region > 0 ? splits->keys[region - 1] : HF_NO_BYTES,
                          region < splits->count ? splits->keys[region] : HF_NO_BYTES};
}
