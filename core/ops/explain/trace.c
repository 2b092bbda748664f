#include "core/ops/explain/trace.h"

#include "core/base/text.h"

/* A longer trace is taken for several, so that text without levels needs no more memory. */
#define LONGEST_TRACE (256 * HF_KIB)
/* The time, the thread and the like, which come before a record's level. */
#define LONGEST_PREFIX 120
#define LONGEST_FRAME_SOURCE 100

static bool ends_with(hf_bytes text, hf_bytes end)
{
    return text.len >= end.len && hf_bytes_equal(hf_bytes_after(text, text.len - end.len), end);
}

/* The length of the space, in any of its forms, that starts the text; or 0. */
static size_t space_length(hf_bytes text)
{
    static const char *const forms[] = {"\t", "\r", "\xC2\xA0", "\\n", "\\t", "#011", "#012"};
    for (size_t i = 0; i < HF_COUNT(forms); i++) {
        if (hf_bytes_starts_with(text, hf_bytes_of(forms[i])))
            return strlen(forms[i]);
    }
    return 0;
}

static size_t colour_length(hf_bytes text)
{
    if (!hf_bytes_starts_with(text, HF_LITERAL("\x1B[")))
        return 0;
    size_t i = 2;
    while (i < text.len && (isdigit(text.ptr[i]) || text.ptr[i] == ';'))
        i++;
    return i < text.len && text.ptr[i] == 'm' ? i + 1 : 0;
}

hf_bytes hf_plain_line(hf_buffer *line)
{
    static const bool is_special[256] = {['\t'] = true, ['\r'] = true, [0x1B] = true, ['#'] = true,
                                         ['\\'] = true, [0xC2] = true, [0xE2] = true};
    uint8_t *text = line->ptr;
    size_t kept = 0, length = line->len;
    bool has_words = false, after_space = false;
    for (size_t i = 0; i < length; i++) {
        uint8_t byte = text[i];
        if (is_special[byte]) {
            hf_bytes rest = hf_bytes_at(text + i, length - i);
            size_t colour = colour_length(rest), space = space_length(rest);
            if (colour) {
                i += colour - 1;
                continue;
            }
            if (space) {
                i += space - 1;
                byte = ' ';
            } else if (hf_bytes_starts_with(rest, HF_LITERAL("\xE2\x80\x99"))) {
                i += 2;
                byte = '\'';
            }
        }
        bool is_space = byte == ' ';
        text[kept] = byte;
        kept += !(is_space & after_space & has_words);
        has_words |= !is_space;
        after_space = is_space;
    }
    return hf_bytes_at(text, kept);
}

bool hf_is_exception_name(hf_bytes word)
{
    return word.len > strlen("Error") && isupper(word.ptr[0]) &&
           (ends_with(word, HF_LITERAL("Exception")) || ends_with(word, HF_LITERAL("Error")));
}

/* The first exception's name in the text, or NULL. */
static const uint8_t *find_exception(hf_bytes text)
{
    const uint8_t *end = text.ptr + text.len;
    for (const uint8_t *at = text.ptr; at < end && (at = memchr(at, 'E', (size_t)(end - at)));) {
        const uint8_t *start = at;
        while (start > text.ptr && hf_is_word_byte(start[-1]))
            start--;
        while (at < end && hf_is_word_byte(*at))
            at++;
        if (hf_is_exception_name(hf_bytes_at(start, (size_t)(at - start))))
            return start;
    }
    return NULL;
}

static bool find_level(hf_log_level *level, hf_bytes line)
{
    static const struct {
        const char *word;
        hf_log_level level;
    } levels[] = {{"INFO", HF_LEVEL_INFO},    {"DEBUG", HF_LEVEL_DEBUG}, {"WARN", HF_LEVEL_WARN},
                  {"ERROR", HF_LEVEL_ERROR},  {"FATAL", HF_LEVEL_ERROR}, {"TRACE", HF_LEVEL_DEBUG},
                  {"WARNING", HF_LEVEL_WARN}, {"SEVERE", HF_LEVEL_ERROR}};
    for (size_t i = 0; i < HF_MIN(line.len, LONGEST_PREFIX); i++) {
        size_t start = i;
        while (i < line.len && hf_is_word_byte(line.ptr[i]))
            i++;
        if (i - start < 4 || !isupper(line.ptr[start + 1]))
            continue;
        for (size_t j = 0; j < HF_COUNT(levels); j++) {
            if (hf_bytes_equal(hf_bytes_at(line.ptr + start, i - start),
                               hf_bytes_of(levels[j].word))) {
                *level = levels[j].level;
                return true;
            }
        }
    }
    return false;
}

static bool is_frame_source(hf_bytes source)
{
    return hf_find_text(source, HF_LITERAL(".java")) ||
           hf_find_text(source, HF_LITERAL(".scala")) ||
           hf_bytes_equal(source, HF_LITERAL("Native Method")) ||
           hf_bytes_equal(source, HF_LITERAL("Unknown Source"));
}

/* The first "at a.B.c(B.java:1)" in the text, or no bytes. Some pages drop the "at". */
static hf_bytes find_frame(hf_bytes text)
{
    const uint8_t *end = text.ptr + text.len, *open = text.ptr;
    for (; open < end && (open = memchr(open, '(', (size_t)(end - open))); open++) {
        const uint8_t *close =
            memchr(open, ')', HF_MIN((size_t)(end - open), LONGEST_FRAME_SOURCE));
        if (!close || !is_frame_source(hf_bytes_at(open + 1, (size_t)(close - open - 1))))
            continue;
        const uint8_t *start = open;
        while (start > text.ptr && start[-1] != ' ' && start[-1] != '(')
            start--;
        if (ends_with(hf_bytes_at(text.ptr, (size_t)(start - text.ptr)), HF_LITERAL("at ")))
            start -= 3;
        else if (start > text.ptr || start == open)
            continue;
        return hf_bytes_at(start, (size_t)(close + 1 - start));
    }
    return HF_NO_BYTES;
}

static size_t indent_of(hf_bytes line)
{
    size_t indent = 0;
    while (indent < line.len && line.ptr[indent] == ' ')
        indent++;
    return indent;
}

/* What failed while the first failure was cleaned up is no cause of it. */
static size_t suppressed_indent(const hf_trace *trace, hf_bytes line)
{
    size_t indent = indent_of(line);
    hf_bytes words = hf_bytes_after(line, indent);
    if (trace->suppressed_indent &&
        (indent > trace->suppressed_indent ||
         (indent == trace->suppressed_indent && hf_bytes_starts_with(words, HF_LITERAL("Caused")))))
        return trace->suppressed_indent;
    bool is_first = trace->has_exception && hf_bytes_starts_with(words, HF_LITERAL("Suppressed:"));
    return is_first ? indent : 0;
}

/* A frame that is cut short, or has its jar after it, is still a frame. */
static bool is_one_frame(hf_bytes line)
{
    if (!hf_bytes_starts_with(line, HF_LITERAL("at ")))
        return false;
    hf_bytes rest = hf_bytes_after(line, 3);
    const uint8_t *space = memchr(rest.ptr, ' ', rest.len);
    size_t name = space ? (size_t)(space - rest.ptr) : rest.len;
    return memchr(rest.ptr, '.', name) &&
           !(space && hf_find_text(hf_bytes_after(rest, name), HF_LITERAL("Caused by")));
}

bool hf_trace_ends_before(const hf_trace *trace, hf_bytes line)
{
    if (trace->text.len + trace->frames.len > LONGEST_TRACE)
        return true;
    if (suppressed_indent(trace, line))
        return false;
    line = hf_bytes_trim(line);
    if (line.len == 0 || is_one_frame(line))
        return false;
    /* A job runner may put a level of its own before each line of a trace. */
    const uint8_t *exception = find_exception(line), *frame = find_frame(line).ptr;
    const uint8_t *cause = hf_find_text(line, HF_LITERAL("Caused by"));
    if ((cause && (!exception || cause < exception)) ||
        (frame && (!exception || frame < exception)))
        return false;
    hf_log_level level;
    if (find_level(&level, line) || hf_find_text(line, HF_LITERAL("Exception in thread")))
        return true;
    /* A mail wraps a message, and may leave a nested exception at the start of a line. */
    hf_bytes before = hf_buffer_bytes(&trace->text);
    return exception && trace->has_exception && !ends_with(before, HF_LITERAL(": "));
}

static hf_status add_part(hf_trace *trace, hf_bytes words, uint64_t number, hf_error *err)
{
    words = hf_bytes_trim(words);
    if (words.len == 0)
        return HF_OK;
    if (find_exception(words)) {
        trace->has_exception = true;
        trace->cause_part = trace->parts.count;
        trace->cause_frames = trace->frames.len;
    }
    hf_trace_part part = {trace->text.len, number};
    hf_buffer_append(&trace->text, words);
    hf_buffer_append_byte(&trace->text, ' ');
    HF_TRY(hf_buffer_check(&trace->text, err));
    return HF_ARRAY_PUSH(&trace->parts, part, err);
}

hf_status hf_trace_add(hf_trace *trace, hf_bytes line, uint64_t number, hf_error *err)
{
    trace->suppressed_indent = suppressed_indent(trace, line);
    if (trace->suppressed_indent)
        return HF_OK;
    line = hf_bytes_trim(line);
    if (trace->parts.count == 0 && !find_level(&trace->level, line))
        trace->level = HF_LEVEL_ERROR;
    hf_bytes frame = is_one_frame(line) ? line : find_frame(line);
    for (; frame.len > 0; frame = find_frame(line)) {
        size_t before = (size_t)(frame.ptr - line.ptr);
        HF_TRY(add_part(trace, hf_bytes_at(line.ptr, before), number, err));
        hf_buffer_append(&trace->frames, frame);
        hf_buffer_append_byte(&trace->frames, '\n');
        line = hf_bytes_after(line, before + frame.len);
    }
    HF_TRY(hf_buffer_check(&trace->frames, err));
    return add_part(trace, line, number, err);
}

void hf_trace_clear(hf_trace *trace)
{
    trace->text.len = trace->frames.len = trace->parts.count = 0;
    trace->cause_part = trace->cause_frames = trace->suppressed_indent = 0;
    trace->has_exception = false;
}

void hf_trace_release(hf_trace *trace)
{
    hf_buffer_release(&trace->text);
    hf_buffer_release(&trace->frames);
    free(trace->parts.items);
}

size_t hf_trace_part_at(const hf_trace *trace, size_t offset)
{
    size_t low = 0, high = trace->parts.count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(trace->parts.items[middle].start <= offset ? &low : &high) = middle;
    }
    return low;
}

hf_bytes hf_trace_part_text(const hf_trace *trace, size_t part)
{
    size_t start = trace->parts.items[part].start;
    size_t end =
        part + 1 < trace->parts.count ? trace->parts.items[part + 1].start : trace->text.len;
    return hf_bytes_at(trace->text.ptr + start, end - start - 1);
}
