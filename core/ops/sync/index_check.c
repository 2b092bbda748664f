/* Whether the index can be kept equal to the table, and is still the one that was filled. */
#include "core/ops/sync/index.h"
#include "core/ops/sync/mapping.h"
#include "core/ops/sync/run.h"

static bool remembers(const hf_sync_run *run)
{
    return run->options->checkpoint || run->options->follow;
}

/* The checkpoint's "index_uuid". Documents that were written under another routing lie elsewhere.
 */
static void identify(hf_buffer *out, const hf_index_facts *index)
{
    if (index->count == 0)
        return;
    hf_buffer_append_text(out, index->uuid);
    if (index->history[0])
        hf_buffer_printf(out, " history %s", index->history);
    if (index->routing[0])
        hf_buffer_printf(out, " routing %s", index->routing);
}

static hf_status is_as_recorded(bool *same, const hf_sync_run *run, const hf_index_facts *index,
                                hf_error *err)
{
    hf_buffer identity = {0};
    identify(&identity, index);
    *same = hf_bytes_equal(hf_buffer_bytes(&identity), hf_buffer_bytes(&run->checkpoint.uuid));
    hf_status status = hf_buffer_check(&identity, err);
    hf_buffer_release(&identity);
    return status;
}

static bool has_recorded_uuid(hf_sync_run *run)
{
    const char *recorded = hf_buffer_text(&run->checkpoint.uuid);
    return run->index.count > 0 && hf_bytes_equal(hf_bytes_at(recorded, strcspn(recorded, " ")),
                                                  hf_bytes_of(run->index.uuid));
}

/* An alias may be moved in two steps, so a run that has used it waits for the second. */
static hf_status check_alias(hf_sync_run *run, hf_error *err)
{
    const hf_index_facts *index = &run->index;
    hf_shown name = hf_show(hf_bytes_of(run->server.index));
    hf_status status = run->uses_alias ? HF_EIO : HF_EUSAGE;
    if (index->is_data_stream)
        return hf_fail_fix(err, HF_EUSAGE, "name an index",
                           "%s is a data stream, whose documents cannot be replaced", name.text);
    if (index->count > 1)
        return hf_fail_fix(err, status, "name one index, or an alias of just one",
                           "%s is an alias of %zu indexes, and what is sent to one would leave "
                           "old documents in the others",
                           name.text, index->count);
    if (index->count == 0 && run->uses_alias)
        return hf_fail(err, status, "the alias %s has gone", name.text);
    run->uses_alias = index->is_alias;
    return HF_OK;
}

static hf_status create(hf_index_news *news, hf_sync_run *run, bool version_is_known, hf_error *err)
{
    hf_server *server = &run->server;
    json_t *definition = hf_mapping_define_index(hf_sync_table_name(run), &run->options->shape);
    hf_status status = hf_index_create(server, definition, err);
    if (status < 0 && !version_is_known &&
        (server->response.status == 400 || server->response.status == 500))
        hf_error_advise(err, HF_LEAST_ENGINE);
    HF_TRY(status);
    news->is_new = status == HF_OK;
    run->has_created_index |= news->is_new;
    if (news->is_new)
        hf_sync_tell(run, HF_SYNC_NOTE, "created the index %s", server->index);
    HF_TRY(hf_index_look_up(&run->index, server, true, err));
    if (run->index.count == 0)
        return hf_server_fail(server, "create the index", "it is not there afterwards", err);
    return check_alias(run, err);
}

static hf_status find_or_create(hf_index_news *news, hf_sync_run *run, hf_error *err)
{
    HF_TRY(hf_index_look_up(&run->index, &run->server, true, err));
    HF_TRY(check_alias(run, err));
    hf_status version =
        run->started ? HF_OK : hf_version_check(&run->server, &run->index, remembers(run), err);
    HF_TRY(version);
    if (run->index.count > 0)
        return HF_OK;
    news->is_new = run->options->dry_run;
    return news->is_new ? HF_OK : create(news, run, version == HF_OK, err);
}

static hf_status check_fit(const hf_sync_run *run, bool is_own, bool may_delete, hf_error *err)
{
    const hf_index_facts *index = &run->index;
    hf_shown name = hf_show(hf_bytes_of(run->server.index));
    if (may_delete && index->shows_part) {
        hf_error_set(err, HF_EUSAGE, NULL, -1,
                     "the alias %s has a filter or a routing, so not every stale document can be "
                     "found through it",
                     name.text);
        hf_error_advise(err, "name the index itself, %s, if it is this table's alone",
                        hf_show(hf_bytes_of(index->name)).text);
        return HF_EUSAGE;
    }
    if (json_is_true(hf_json_member(index->mappings, "_routing", "required")) && !index->routing[0])
        return hf_fail_fix(err, HF_EUSAGE, "sync into an index that does not",
                           "the index %s requires a routing for each document", name.text);
    if (remembers(run) && !index->uuid[0])
        return hf_fail_fix(err, HF_EUSAGE, "do without --checkpoint and --follow",
                           "the server gives no uuid for %s, so a later index of that name could "
                           "not be told from it",
                           name.text);
    return hf_field_types_check(index, is_own, &run->options->shape, err);
}

static hf_status check_can_sweep(const hf_sync_run *run, hf_error *err)
{
    if (!hf_server_is_serverless(&run->server))
        return HF_OK;
    return hf_fail_fix(
        err, HF_EUSAGE, "delete the index, and let sync fill it anew with --checkpoint",
        "%s has to find stale documents, and OpenSearch Serverless cannot list them all",
        run->options->reconcile ? "--reconcile" : "a full pass is due, which");
}

static const char *why_lost(const hf_index_news *news, const hf_index_facts *index)
{
    if (news->is_another)
        return "the index is not the one that was filled before";
    if (!index->history[0])
        return "the routing of the alias has changed";
    return index->routing[0] ? "the index has been restored, or its alias has another routing"
                             : "the index has been restored from a snapshot";
}

hf_status hf_index_check_before(hf_index_news *news, hf_sync_run *run, bool begins_pass,
                                hf_error *err)
{
    const hf_sync_options *options = run->options;
    hf_checkpoint *checkpoint = &run->checkpoint;
    HF_TRY(options->reconcile ? check_can_sweep(run, err) : HF_OK);
    HF_TRY(find_or_create(news, run, err));
    bool same;
    HF_TRY(is_as_recorded(&same, run, &run->index, err));
    news->is_another = news->is_new || !has_recorded_uuid(run);
    news->lost = same && !news->is_another ? NULL : why_lost(news, &run->index);

    const char *table = hf_sync_table_name(run);
    bool is_own = hf_mapping_is_own(&run->index, table);
    bool may_delete = news->is_new || (is_own && table) || options->reconcile ||
                      (checkpoint->may_delete && !news->is_another);
    if (run->index.count > 0)
        HF_TRY(check_fit(run, is_own, may_delete, err));
    bool is_empty = news->is_new || (run->has_created_index && !run->started);
    if (may_delete && !is_empty && (begins_pass || news->lost))
        HF_TRY(check_can_sweep(run, err));
    if (is_own && !options->dry_run && (!run->started || news->lost))
        HF_TRY(hf_mapping_update_types(&run->server, &run->index, &options->shape, err));

    run->bulk.sender.may_close_mapping = is_own;
    run->index_has_changed = false;
    run->unsaved |= may_delete != checkpoint->may_delete;
    checkpoint->may_delete = may_delete;
    checkpoint->uuid.len = 0;
    identify(&checkpoint->uuid, &run->index);
    return hf_buffer_check(&checkpoint->uuid, err);
}

hf_status hf_index_check_after(hf_sync_run *run, bool fields, hf_error *err)
{
    hf_index_facts now = {0};
    bool same = false;
    hf_status status = hf_index_look_up(&now, &run->server, fields, err);
    if (status == HF_OK)
        status = is_as_recorded(&same, run, &now, err);
    if (status == HF_OK && !(same && now.count == 1 && now.shows_part == run->index.shows_part))
        status = HF_END;
    if (status == HF_OK && fields)
        status = hf_field_types_check(&now, hf_mapping_is_own(&now, hf_sync_table_name(run)),
                                      &run->options->shape, err);
    run->index_has_changed = status == HF_END;
    hf_index_facts_release(&now);
    return status;
}
