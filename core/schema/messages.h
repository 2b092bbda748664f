/* The protobuf messages in a root directory's metadata files, unpacked into an arena. */
#ifndef HF_SCHEMA_MESSAGES_H
#define HF_SCHEMA_MESSAGES_H

#include "core/schema/names.h"
#include "core/schema/table.pb-c.h"

#define HF_MESSAGE_MAGIC HF_LITERAL("PBUF")

/* NULL if the bytes are no such message, or if the arena fails. */
void *hf_message_unpack(const ProtobufCMessageDescriptor *type, hf_bytes bytes, hf_arena *arena);
/* The same for a message that follows HF_MESSAGE_MAGIC. */
void *hf_message_unpack_marked(const ProtobufCMessageDescriptor *type, hf_bytes bytes,
                               hf_arena *arena);

static inline hf_bytes hf_message_bytes(ProtobufCBinaryData field)
{
    return hf_bytes_at(field.data, field.len);
}

static inline hf_table_name hf_message_table_name(const Hf__Table__TableName *name)
{
    return (hf_table_name){hf_message_bytes(name->name_space), hf_message_bytes(name->qualifier)};
}

#endif
