/* The least releases of Elasticsearch that will do. Any release of OpenSearch does. */
#include "core/base/number.h"
#include "core/ops/sync/index.h"

/* As the engines number them: 7.17.25 is 7172599. OpenSearch's numbers are all far greater. */
#define MAJOR 1000000
#define MINOR 10000
#define FIRST_WITHOUT_TYPES (7 * MAJOR)
#define FIRST_WITH_HISTORY (7 * MAJOR + 9 * MINOR)

/* 0 if the text does not start with MAJOR.MINOR. */
static int64_t number_of(const char *text)
{
    uint64_t major, minor;
    size_t digits = strspn(text, "0123456789");
    if (text[digits] != '.' || !hf_parse_u64(&major, hf_bytes_at(text, digits)))
        return 0;
    text += digits + 1;
    if (!hf_parse_u64(&minor, hf_bytes_at(text, strspn(text, "0123456789"))))
        return 0;
    return (int64_t)(HF_MIN(major, 99) * MAJOR + HF_MIN(minor, 99) * MINOR);
}

/* 0 where the account may not ask, or the server does not say. */
static hf_status ask_server(int64_t *number, hf_server *server, hf_error *err)
{
    hf_server_request request = {"GET", "?filter_path=version", .of_no_index = true};
    HF_TRY(hf_server_send(server, &request, err));
    const json_t *version = json_object_get(server->reply, "version");
    const char *text = json_string_value(json_object_get(version, "number"));
    if (hf_json_is(json_object_get(version, "distribution"), "opensearch"))
        *number = INT64_MAX;
    else
        *number = text ? number_of(text) : 0;
    return HF_OK;
}

hf_status hf_version_check(hf_server *server, const hf_index_facts *index, bool remembers,
                           hf_error *err)
{
    int64_t least = remembers ? FIRST_WITH_HISTORY : FIRST_WITHOUT_TYPES;
    if (index->made_by >= least)
        return HF_OK;
    int64_t stated;
    HF_TRY(ask_server(&stated, server, err));
    int64_t number = stated ? stated : index->made_by;
    if (number == 0 || number >= least)
        return number ? HF_OK : HF_END;
    const char *need = number < FIRST_WITHOUT_TYPES
                           ? HF_LEAST_ENGINE
                           : "--checkpoint and --follow need 7.9 or later, where a restored index "
                             "can be told from the one that was filled";
    hf_error_set(err, HF_EUSAGE, NULL, -1, "%s: %s Elasticsearch %d.%d, and %s",
                 hf_show(hf_url_origin(server->base)).text,
                 stated ? "this is" : "the index was made by", (int)(number / MAJOR),
                 (int)(number % MAJOR / MINOR), need);
    if (!stated)
        hf_error_advise(err, "if the server is newer, let this account read its version (GET /)");
    return HF_EUSAGE;
}
