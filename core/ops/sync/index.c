#include "core/ops/sync/index.h"

#include "core/base/number.h"

#define IDENTITY_QUERY                                                                             \
    "?filter_path=*.aliases,*.data_stream,*.settings.index.uuid,*.settings.index.history,"         \
    "*.settings.index.version"
#define FULL_QUERY IDENTITY_QUERY ",*.settings.index.mapping,*.mappings"

static const char *text_or_empty(const json_t *string)
{
    return json_is_string(string) ? json_string_value(string) : "";
}

static void read_settings(hf_index_facts *facts, const json_t *settings)
{
    facts->uuid = text_or_empty(json_object_get(settings, "uuid"));
    facts->history = text_or_empty(hf_json_member(settings, "history", "uuid"));
    if (!hf_parse_i64(&facts->made_by,
                      hf_json_bytes(hf_json_member(settings, "version", "created"))))
        facts->made_by = 0;
    facts->ignores_malformed =
        hf_json_is(hf_json_member(settings, "mapping", "ignore_malformed"), "true");
}

static void read_facts(hf_index_facts *facts, hf_server *server)
{
    facts->reply = json_incref(server->reply);
    facts->count = json_object_size(facts->reply);
    void *first = json_object_iter(facts->reply);
    const json_t *index = json_object_iter_value(first);
    facts->name = json_object_iter_key(first);
    facts->mappings = json_object_get(index, "mappings");
    read_settings(facts, hf_json_member(index, "settings", "index"));

    const json_t *alias = hf_json_member(index, "aliases", server->index);
    facts->is_alias = strcmp(facts->name, server->index) != 0;
    facts->is_data_stream = facts->is_alias && json_object_get(index, "data_stream");
    facts->routing = text_or_empty(json_object_get(alias, "index_routing"));
    facts->shows_part = json_object_get(alias, "filter") ||
                        json_object_get(alias, "search_routing") || facts->routing[0];
}

/* Whether the first entry of a reply is an index. */
static bool describes_index(json_t *reply)
{
    const json_t *index = json_object_iter_value(json_object_iter(reply));
    return json_is_object(json_object_get(index, "settings")) ||
           json_is_object(json_object_get(index, "aliases"));
}

hf_status hf_index_look_up(hf_index_facts *facts, hf_server *server, bool with_mappings,
                           hf_error *err)
{
    static const char action[] = "look up the index";
    hf_index_facts_release(facts);
    hf_server_request request = {"GET", .path = with_mappings ? FULL_QUERY : IDENTITY_QUERY};
    HF_TRY(hf_server_send(server, &request, err));
    if (server->response.status == 404 && hf_server_error_is(server, "index_not_found_exception"))
        return HF_OK;
    HF_TRY(hf_server_check(server, action, err));
    if (!describes_index(server->reply))
        return hf_server_fail(server, action, "the reply describes none", err);
    read_facts(facts, server);
    return HF_OK;
}

void hf_index_facts_release(hf_index_facts *facts)
{
    json_decref(facts->reply);
    *facts = (hf_index_facts){0};
}

/* The server answers 200 too when its nodes have not all taken the change in time. */
static hf_status check_acknowledged(hf_server *server, const char *action, hf_error *err)
{
    HF_TRY(hf_server_check(server, action, err));
    if (!json_is_true(json_object_get(server->reply, "acknowledged")))
        return hf_server_fail(server, action, "the server has not acknowledged it", err);
    return HF_OK;
}

hf_status hf_index_create(hf_server *server, json_t *definition, hf_error *err)
{
    HF_TRY(hf_server_send_json(server, (hf_server_request){"PUT", .path = ""}, definition, err));
    if (hf_server_error_is(server, "resource_already_exists_exception"))
        return HF_END;
    return check_acknowledged(server, "create the index", err);
}

hf_status hf_index_change_mapping(hf_server *server, json_t *change, hf_error *err)
{
    HF_TRY(
        hf_server_send_json(server, (hf_server_request){"PUT", .path = "/_mapping"}, change, err));
    return check_acknowledged(server, "change the mapping", err);
}
