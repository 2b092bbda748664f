#include "core/text/format.h"

#include "core/base/names.h"
#include "core/text/dump_line.h"

#define NAME(ID, name) #name,
#define PRINTER(ID, name) &hf_##name##_printer,
#define PARSER(ID, name) &hf_##name##_parser,
#define NO_PARSER(ID, name) NULL,
#define LEFT_OUT(ID, name)

const char *const hf_format_names[] = {HF_FORMATS(NAME, NAME) NULL};
const char *const hf_parsed_format_names[] = {HF_FORMATS(NAME, LEFT_OUT) NULL};
const hf_printer *const hf_printers[HF_FORMAT_COUNT] = {HF_FORMATS(PRINTER, PRINTER)};
const hf_parser *const hf_parsers[HF_FORMAT_COUNT] = {HF_FORMATS(PARSER, NO_PARSER)};

hf_format hf_format_named(const char *name)
{
    int index = name ? hf_name_index(hf_format_names, name) : -1;
    return index < 0 ? HF_NO_FORMAT : (hf_format)index;
}

bool hf_format_is_json(const char *name)
{
    hf_format format = hf_format_named(name);
    return format != HF_NO_FORMAT && hf_printers[format]->is_json;
}

/* A line's start says more than a part of it. Of two parts, the later format's counts. */
hf_format hf_format_of_line(hf_bytes line)
{
    hf_format found = HF_NO_FORMAT;
    for (hf_format format = 0; format < HF_FORMAT_COUNT; format++) {
        const hf_parser *parser = hf_parsers[format];
        if (!parser)
            continue;
        if (parser->line_start && hf_bytes_starts_with(line, hf_bytes_of(parser->line_start)))
            return format;
        if (parser->line_part &&
            memmem(line.ptr, line.len, parser->line_part, strlen(parser->line_part)))
            found = format;
    }
    return found;
}
