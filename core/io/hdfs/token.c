/*
 * A file is "HDTS" and a version. Version 0 goes on with a count, and an alias and a token for
 * each; version 1 with a protobuf message.
 */
#include <netdb.h>

#include "core/base/text.h"
#include "core/base/wire.h"
#include "core/io/hdfs/cluster.h"
#include "core/io/hdfs/token.pb-c.h"
#include "core/io/http/http.h"
#include "core/io/state.h"

#define MAX_FILE_SIZE (16 * HF_MIB)

static bool is_for_hdfs(hf_bytes kind)
{
    return hf_bytes_equal(kind, HF_LITERAL("HDFS_DELEGATION_TOKEN")) ||
           hf_bytes_equal(kind, HF_LITERAL("WEBHDFS delegation")) ||
           hf_bytes_equal(kind, HF_LITERAL("SWEBHDFS delegation"));
}

/* A service is ha-SCHEME:NAMESERVICE, or HOST:PORT, where the host is usually a number. */
static bool names_server(const char *service, const hf_name_nodes *nodes, hf_arena *arena)
{
    const char *colon = strrchr(service, ':'), *host = nodes->host, *port = nodes->port;
    if (!colon || hf_starts_with(service, "ha-"))
        return colon && (strcmp(colon + 1, host) == 0 ||
                         strcmp(colon + 1, hf_either(nodes->name, host)) == 0);
    const char *named = hf_arena_printf(arena, "%.*s", (int)(colon - service), service);
    if (!named || strcmp(colon + 1, port) != 0)
        return false;

    struct addrinfo *addresses;
    bool same = strcasecmp(named, host) == 0;
    if (same || getaddrinfo(host, NULL, NULL, &addresses) != 0)
        return same;
    for (const struct addrinfo *at = addresses; at && !same; at = at->ai_next) {
        char number[NI_MAXHOST];
        same = getnameinfo(at->ai_addr, at->ai_addrlen, number, sizeof number, NULL, 0,
                           NI_NUMERICHOST) == 0 &&
               strcmp(number, named) == 0;
    }
    freeaddrinfo(addresses);
    return same;
}

typedef struct {
    const hf_name_nodes *nodes;
    hf_arena *arena;
    const char *found; /* a later one replaces it, as in Hadoop */
} search;

enum {
    IDENTIFIER,
    PASSWORD,
    KIND,
    SERVICE,
    TOKEN_FIELDS
};

static void consider(search *state, const hf_bytes token[TOKEN_FIELDS])
{
    const char *service = (const char *)hf_arena_copy(state->arena, token[SERVICE]).ptr;
    if (state->arena->failed || !is_for_hdfs(token[KIND]) ||
        !names_server(service, state->nodes, state->arena))
        return;
    hf_buffer whole = {0};
    for (size_t i = 0; i < TOKEN_FIELDS; i++) {
        hf_buffer_append_vlong(&whole, (int64_t)token[i].len);
        hf_buffer_append(&whole, token[i]);
    }
    char *text = hf_base64(hf_buffer_bytes(&whole), state->arena);
    for (char *at = text; (at = strpbrk(at, "+/="));)
        *at = (char)(*at == '+' ? '-' : *at == '/' ? '_' : '\0');
    state->found = text;
    state->arena->failed |= whole.failed;
    hf_buffer_release(&whole);
}

static void search_writable(search *state, hf_wire *wire)
{
    for (int64_t count = hf_wire_vlong(wire); count > 0 && !wire->failed; count--) {
        hf_bytes token[TOKEN_FIELDS];
        hf_wire_vbytes(wire); /* the alias */
        for (size_t i = 0; i < TOKEN_FIELDS; i++)
            token[i] = hf_wire_vbytes(wire);
        consider(state, token);
    }
}

static hf_bytes bytes_of(ProtobufCBinaryData data)
{
    return hf_bytes_at(data.data, data.len);
}

static void search_protobuf(search *state, hf_wire *wire)
{
    hf_bytes packed = hf_wire_delimited(wire);
    Hf__Io__Tokens *message = hf__io__tokens__unpack(NULL, packed.len, packed.ptr);
    wire->failed |= !message;
    for (size_t i = 0; message && i < message->n_tokens; i++) {
        const Hf__Io__Token *token = message->tokens[i]->token;
        if (token)
            consider(state, (hf_bytes[]){bytes_of(token->identifier), bytes_of(token->password),
                                         bytes_of(token->kind), bytes_of(token->service)});
    }
    hf__io__tokens__free_unpacked(message, NULL);
}

static hf_status search_bytes(search *state, hf_bytes file, hf_error *err)
{
    hf_wire wire = hf_wire_over(file);
    bool has_magic = hf_bytes_equal(hf_wire_bytes(&wire, 4), HF_LITERAL("HDTS"));
    uint8_t version = hf_wire_u8(&wire);
    if (has_magic && version <= 1)
        (version ? search_protobuf : search_writable)(state, &wire);
    if (!has_magic || version > 1 || wire.failed)
        return hf_fail_fix(err, HF_EUSAGE, "get one with `hdfs fetchdt`, or unset the variable",
                           "HADOOP_TOKEN_FILE_LOCATION names no token file");
    return hf_arena_check(state->arena, err);
}

static hf_status search_file(search *state, hf_context *context, const char *path, hf_error *err)
{
    if (!path || !*path || hf_path_is_remote(path))
        return HF_OK;
    hf_buffer file = {0};
    hf_status status = hf_read_file(&file, context, path, MAX_FILE_SIZE, err);
    if (status == HF_OK)
        status = search_bytes(state, hf_buffer_bytes(&file), err);
    hf_buffer_release(&file);
    /* Hadoop passes over a file that is absent. */
    return status == HF_ENOTFOUND ? HF_OK : hf_in_setting(status, path, err);
}

hf_status hf_hadoop_token_find(const char **token, hf_context *context, const hf_name_nodes *nodes,
                               hf_arena *arena, hf_error *err)
{
    const char *paths = hf_environment("HADOOP_TOKEN_FILE_LOCATION");
    search state = {nodes, arena, NULL};
    char *rest = paths && nodes->host ? hf_arena_printf(arena, "%s", paths) : NULL;
    for (const char *path; (path = strsep(&rest, ","));) {
        path = (const char *)hf_arena_copy(arena, hf_bytes_trim(hf_bytes_of(path))).ptr;
        HF_TRY(search_file(&state, context, path, err));
    }
    *token = state.found;
    return hf_arena_check(arena, err);
}
