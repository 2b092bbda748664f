#include "core/findings/messages.h"

const hf_message_set *hf_message_set_of(const char *id)
{
    for (const hf_message_set *set = hf_message_sets; set->id; set++) {
        if (strcmp(set->id, id) == 0)
            return set;
    }
    return NULL;
}

const char *hf_messages_of(const hf_finding_kind *kind)
{
    const hf_message_set *set = hf_message_set_of(kind->id);
    return set ? set->messages : NULL;
}

bool hf_next_message(hf_bytes *message, const char **rest)
{
    while (*rest && **rest) {
        const char *line = *rest;
        *rest = strchr(line, '\n') + 1;
        if (*line != '|') {
            *message = hf_bytes_at(line, strcspn(line, "|\n"));
            return true;
        }
    }
    return false;
}

bool hf_next_telling_part(hf_bytes *part, const char **rest)
{
    *rest += **rest == '\n';
    if (!**rest)
        return false;
    size_t message_length = strcspn(*rest, "|\n");
    if ((*rest)[message_length] == '|')
        *rest += message_length + 1;
    *part = hf_bytes_at(*rest, strcspn(*rest, "|\n"));
    *rest += part->len;
    return true;
}

hf_bytes hf_first_message(const hf_finding_kind *kind)
{
    hf_bytes message = HF_NO_BYTES;
    hf_next_message(&message, &(const char *){hf_messages_of(kind)});
    return message;
}
