#include "core/schema/messages.h"

static void *allocate(void *arena, size_t size)
{
    return hf_arena_array(arena, 1, size);
}

static void leave_to_arena(void *arena, void *pointer)
{
    (void)arena;
    (void)pointer;
}

void *hf_message_unpack(const ProtobufCMessageDescriptor *type, hf_bytes bytes, hf_arena *arena)
{
    ProtobufCAllocator allocator = {allocate, leave_to_arena, arena};
    return protobuf_c_message_unpack(type, &allocator, bytes.len, bytes.ptr);
}

void *hf_message_unpack_marked(const ProtobufCMessageDescriptor *type, hf_bytes bytes,
                               hf_arena *arena)
{
    if (!hf_bytes_starts_with(bytes, HF_MESSAGE_MAGIC))
        return NULL;
    return hf_message_unpack(type, hf_bytes_after(bytes, HF_MESSAGE_MAGIC.len), arena);
}
