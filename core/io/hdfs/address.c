#include "core/io/hdfs/address.h"

#include <strings.h>

#include "core/base/text.h"
#include "core/io/http/http.h"
#include "core/io/schemes.h"
#include "core/io/state.h"

#define HTTP_PORT "9870"
#define HTTPS_PORT "9871"
#define RPC_PORT "8020"

typedef struct {
    hf_name_nodes *nodes;
    const hf_hadoop_conf *conf;
    hf_arena *arena;
    bool tls;
    bool host_is_taken; /* a configured NameNode of another cluster runs on the target's host */
} search;

typedef struct {
    const char *host, *port; /* either may be NULL */
} address;

static address split_address(hf_arena *arena, const char *text)
{
    char *host = text ? hf_arena_printf(arena, "%s", text) : NULL;
    char *colon = host ? strrchr(host, ':') : NULL;
    if (!colon || strchr(colon, ']'))
        return (address){host, NULL};
    *colon = '\0';
    return (address){host, colon + 1};
}

static const char *authority_of(hf_arena *arena, const hf_url *url)
{
    return url->authority.len ? (const char *)hf_arena_copy(arena, url->authority).ptr : NULL;
}

/* Takes the next item of a list with commas, or gives NULL at its end. */
static const char *next_item(const char **list, hf_arena *arena)
{
    if (!*list)
        return NULL;
    *list += strspn(*list, ", \t\r\n");
    hf_bytes item = hf_bytes_at(*list, strcspn(*list, ", \t\r\n"));
    *list += item.len;
    return item.len ? (const char *)hf_arena_copy(arena, item).ptr : NULL;
}

static const char *setting(const search *state, const char *name, const char *suffix)
{
    const char *whole = suffix ? hf_arena_printf(state->arena, "%s%s", name, suffix) : NULL;
    return hf_hadoop_conf_get(state->conf, whole, state->arena);
}

/* A suffix picks one NameNode's settings: "", ".SERVICE" or ".SERVICE.ID". */
static address rpc_address(const search *state, const char *suffix)
{
    return split_address(state->arena, setting(state, "dfs.namenode.rpc-address", suffix));
}

static address web_address(const search *state, const char *suffix)
{
    const char *name = state->tls ? "dfs.namenode.https-address" : "dfs.namenode.http-address";
    address web = split_address(state->arena, setting(state, name, suffix));
    if (web.host && (strcmp(web.host, "0.0.0.0") == 0 || strcmp(web.host, "[::]") == 0))
        web.host = NULL;
    return web;
}

static bool same_host(const char *a, const char *b)
{
    if (!a || !b)
        return false;
    return strcasecmp(strcmp(a, "127.0.0.1") == 0 ? "localhost" : a,
                      strcmp(b, "127.0.0.1") == 0 ? "localhost" : b) == 0;
}

static bool same_server(address a, address b)
{
    return same_host(a.host, b.host) &&
           strcmp(a.port ? a.port : RPC_PORT, b.port ? b.port : RPC_PORT) == 0;
}

static const char *server_name(hf_arena *arena, address server)
{
    char *name = hf_arena_printf(arena, "%s:%s",
                                 same_host(server.host, "localhost") ? "localhost" : server.host,
                                 hf_either(server.port, RPC_PORT));
    for (char *at = name; at && *at; at++)
        *at = (char)tolower((uint8_t)*at);
    return name;
}

static void add_url(const search *state, const char *url)
{
    if (url && state->nodes->count < HF_MAX_NAME_NODES)
        state->nodes->items[state->nodes->count++] = url;
}

static void add_address(const search *state, address web)
{
    const char *default_port = state->tls ? HTTPS_PORT : HTTP_PORT;
    if (web.host)
        add_url(state, hf_arena_printf(state->arena, "%s://%s:%s", state->tls ? "https" : "http",
                                       web.host, web.port ? web.port : default_port));
}

static void add_given(const search *state, const char *list)
{
    for (const char *item; (item = next_item(&list, state->arena));) {
        int length = (int)strlen(item) - hf_ends_with(item, "/");
        char *url = hf_arena_printf(state->arena, "%.*s", length, item);
        if (url && hf_ends_with(url, "/webhdfs/v1"))
            url[strlen(url) - strlen("/webhdfs/v1")] = '\0';
        if (strstr(item, "://"))
            add_url(state, url);
        else
            add_address(state, split_address(state->arena, url));
    }
}

/* Adds the service's NameNodes, and says whether the target is the service or one of them. */
static bool add_service(search *state, const char *service, address target)
{
    const char *service_suffix = hf_arena_printf(state->arena, ".%s", service);
    const char *ids = setting(state, "dfs.ha.namenodes", service_suffix);
    const char *id = next_item(&ids, state->arena);
    bool matches = same_host(service, target.host);
    do {
        const char *suffix =
            id ? hf_arena_printf(state->arena, ".%s.%s", service, id) : service_suffix;
        address rpc = rpc_address(state, suffix), web = web_address(state, suffix);
        add_address(state, (address){web.host ? web.host : rpc.host, web.port});
        matches |= same_server(rpc, target);
        state->host_is_taken |= same_host(rpc.host, target.host);
    } while ((id = next_item(&ids, state->arena)));

    if (!matches)
        state->nodes->count = 0;
    state->nodes->name = service;
    return state->nodes->count > 0;
}

/* The settings without a suffix apply unless they show that they describe another cluster. */
static void add_lone_name_node(search *state, address target, address default_server)
{
    address rpc = rpc_address(state, ""), web = web_address(state, "");
    address own = {hf_either(default_server.host, rpc.host),
                   rpc.host ? rpc.port : default_server.port};
    bool on_its_host = same_host(target.host, rpc.host) ||
                       same_host(target.host, default_server.host) ||
                       same_host(target.host, web.host);
    bool is_own = own.host && on_its_host &&
                  (!target.port || same_server((address){own.host, target.port}, own));
    state->host_is_taken = own.host && !is_own && (state->host_is_taken || on_its_host);
    if (own.host && !is_own)
        web = (address){0};
    state->nodes->name = server_name(state->arena, is_own ? own : target);
    state->nodes->guessed = !web.host && !web.port;
    add_address(state, (address){web.host ? web.host : target.host, web.port});
}

static void add_configured(search *state, address target, address default_server)
{
    const char *services = setting(state, "dfs.nameservices", "");
    if (add_service(state, target.host, target))
        return;
    for (const char *service; (service = next_item(&services, state->arena));) {
        if (add_service(state, service, target))
            return;
    }
    add_lone_name_node(state, target, default_server);
}

static hf_status check_found(const hf_name_nodes *nodes, hf_error *err)
{
    if (!nodes->count)
        return hf_fail_fix(err, HF_EUSAGE,
                           "write hdfs://HOST/PATH, or set HADOOP_CONF_DIR, or give --webhdfs",
                           "the path names no host, and fs.defaultFS names no HDFS");
    for (size_t i = 0; i < nodes->count; i++) {
        if (!hf_url_origin(nodes->items[i]).len || strpbrk(nodes->items[i], "?#"))
            return hf_fail(err, HF_EUSAGE,
                           "the NameNode's address must be HOST:PORT or http[s]://HOST:PORT");
    }
    return HF_OK;
}

hf_status hf_name_nodes_find(hf_name_nodes *nodes, const hf_url *url, const hf_hadoop_conf *conf,
                             const char *given, hf_arena *arena, hf_error *err)
{
    const char *file_system = hf_hadoop_default_file_system(conf, arena);
    hf_url default_url = hf_url_split(file_system ? file_system : "");
    if (hf_scheme_find(default_url.scheme)->backend != hf_scheme_find(url->scheme)->backend)
        default_url = (hf_url){0};
    if (!url->authority.len && default_url.authority.len && hf_url_has_scheme(url, "hdfs"))
        url = &default_url;
    address default_server = split_address(arena, authority_of(arena, &default_url));
    if (!hf_url_has_scheme(&default_url, "hdfs"))
        default_server.port = NULL; /* which is not that of its RPC */
    address target = split_address(arena, authority_of(arena, url));
    if (!target.host)
        target.host = default_server.host;

    *nodes = (hf_name_nodes){.host = target.host, .port = target.port ? target.port : RPC_PORT};
    search state = {nodes, conf, arena, .tls = hf_url_has_scheme(url, "swebhdfs")};
    bool names_rpc_port = hf_url_has_scheme(url, "hdfs");
    const char *policy = setting(&state, "dfs.http.policy", "");
    state.tls |= names_rpc_port && policy && strcasecmp(policy, "HTTPS_ONLY") == 0;

    bool names_web_port = !names_rpc_port && target.port;
    if (names_web_port)
        add_address(&state, target);
    else if (target.host)
        add_configured(&state, target, default_server);
    if (given && !names_web_port) {
        *nodes = (hf_name_nodes){
            .host = nodes->host, .port = nodes->port, .name = nodes->name, .given = true};
        add_given(&state, given);
    }
    HF_TRY(hf_arena_check(arena, err));
    if (nodes->guessed && state.host_is_taken)
        return hf_fail_fix(
            err, HF_EUSAGE,
            "give its HTTP address with --webhdfs, or write webhdfs://HOST:PORT/PATH",
            "the configuration has a NameNode on that host, but none at port %s",
            hf_show(hf_bytes_of(nodes->port)).text);
    return check_found(nodes, err);
}
