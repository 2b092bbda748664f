#include "core/ops/verify/state/command_text.h"

#include "core/base/escape.h"
#include "core/io/path.h"
#include "core/io/schemes.h"

void hf_command_add_path(hf_buffer *command, const char *path)
{
    const char *word = hf_path_is_remote(path) ? path : hf_path_local(path);
    hf_buffer_append_text(command, word[0] == '-' ? " ./" : " ");
    hf_escape_shell(command, hf_bytes_of(word));
}

/* Hadoop takes the source of a command for a pattern. */
static void add_hadoop_path(hf_buffer *command, const char *path, bool is_pattern)
{
    hf_buffer word = {0};
    hf_url url = hf_url_split(path);
    const char *hadoop_name = hf_scheme_find(url.scheme)->hadoop_name;
    if (hadoop_name) {
        hf_buffer_append_text(&word, hadoop_name);
        path += url.scheme.len;
    }
    for (const char *at = path; *at; at++) {
        if (is_pattern && at >= url.path && strchr("*?[]{}\\", *at))
            hf_buffer_append_byte(&word, '\\');
        hf_buffer_append_byte(&word, (uint8_t)*at);
    }
    hf_buffer_append_byte(command, ' ');
    hf_escape_shell(command, hf_buffer_bytes(&word));
    command->failed |= word.failed;
    hf_buffer_release(&word);
}

void hf_command_add_tool(hf_buffer *command, const char *local, const char *hadoop,
                         const char *first, const char *second)
{
    if (hf_path_is_remote(first)) {
        hf_buffer_printf(command, "hadoop fs %s", hadoop);
        add_hadoop_path(command, first, second != NULL);
        if (second)
            add_hadoop_path(command, second, false);
        return;
    }
    hf_buffer_append_text(command, local);
    hf_command_add_path(command, first);
    if (second)
        hf_command_add_path(command, second);
}
