#include "cli/commands/sync/report.h"

#include <unistd.h>

#include "cli/options/options.h"
#include "cli/output/output.h"
#include "core/base/number.h"

#define MAX_LISTED_REFUSALS 20

static void tell(void *owner, hf_sync_event event, const char *text)
{
    struct sync_report *report = owner;
    uint64_t *count = event == HF_SYNC_REFUSAL ? &report->refusals : &report->refused_deletions;
    if (event == HF_SYNC_NOTE)
        note(report->call, "%s", text);
    else if (event == HF_SYNC_WARNING || ++*count <= MAX_LISTED_REFUSALS)
        warn(report->call, "%s", text);
}

static void warn_of_news(struct sync_report *report, const hf_sync_totals *totals)
{
    struct invocation *call = report->call;
    if (report->refusals > MAX_LISTED_REFUSALS)
        warn(call, "%s more were refused",
             hf_show_count(report->refusals - MAX_LISTED_REFUSALS).text);
    if (report->refused_deletions > MAX_LISTED_REFUSALS)
        warn(call, "%s more deletions were refused",
             hf_show_count(report->refused_deletions - MAX_LISTED_REFUSALS).text);
    if (totals->misfits > report->told.misfits)
        warn(call, "%s did not have the length that --as needs, and went as text",
             hf_show_amount(totals->misfits - report->told.misfits, "value").text);
    if (totals->withheld > report->told.withheld)
        warn(call,
             "withheld %s with a visibility label or an ACL; --send-protected shows such cells to "
             "every reader of the index",
             hf_show_amount(totals->withheld - report->told.withheld, "cell").text);
    report->refusals = report->refused_deletions = 0;
    report->told = *totals;
}

static hf_shown show_work(uint64_t indexed, uint64_t deleted, uint64_t refused)
{
    hf_shown shown;
    snprintf(shown.text, sizeof shown.text, "%.40s indexed, %.30s deleted, %.30s refused",
             hf_show_amount(indexed, "document").text, hf_show_count(deleted).text,
             hf_show_count(refused).text);
    return shown;
}

static void rounded(void *owner, const hf_sync_totals *totals, const hf_error *setback)
{
    struct sync_report *report = owner;
    uint64_t indexed = totals->indexed - report->told.indexed;
    uint64_t deleted = totals->deleted - report->told.deleted;
    uint64_t refused = totals->refused - report->told.refused;
    if (setback && strcmp(setback->message, report->setback.message) != 0)
        warn(report->call, "%s%s%s; trying again", setback->path, setback->path[0] ? ": " : "",
             setback->message);
    else if (!setback && report->setback.message[0])
        note(report->call, "going on");
    report->setback = setback ? *setback : (hf_error){0};
    if (indexed + deleted + refused > 0 &&
        (option_given(report->call, "follow") || isatty(STDERR_FILENO)))
        note(report->call, "%s", show_work(indexed, deleted, refused).text);
    warn_of_news(report, totals);
}

static hf_status print_request(void *owner, hf_bytes body, hf_error *err)
{
    struct invocation *call = ((struct sync_report *)owner)->call;
    HF_TRY(print_bytes(call, body, err));
    return flush_output(call, err);
}

void sync_report_attach(struct sync_report *report, hf_sync_options *options)
{
    options->owner = report;
    options->tell = tell;
    options->rounded = rounded;
    options->dry_run = option_given(report->call, "dry-run") ? print_request : NULL;
}

hf_status sync_report_finish(struct sync_report *report, const hf_sync_totals *totals,
                             hf_status status, hf_error *err)
{
    struct invocation *call = report->call;
    warn_of_news(report, totals);
    if (totals->refused > 0)
        call->exit_code = EXIT_DATA_FAULT;
    hf_shown work = show_work(totals->indexed, totals->deleted, totals->refused);
    if (status < 0) {
        if (totals->indexed + totals->deleted > 0 && !option_given(call, "dry-run"))
            note(call, "stopped with %s", work.text);
        return status;
    }
    if (option_given(call, "json"))
        return print_json(
            call,
            json_pack("{sb sI sI sI sI sI sI}", "ok", totals->refused == 0, "indexed",
                      (json_int_t)totals->indexed, "deleted", (json_int_t)totals->deleted,
                      "refused", (json_int_t)totals->refused, "not_deleted",
                      (json_int_t)totals->not_deleted, "withheld", (json_int_t)totals->withheld,
                      "full_passes", (json_int_t)totals->full_passes),
            err);
    if (!option_given(call, "dry-run") && !call->quiet)
        print(call, "%s\n", work.text);
    return HF_OK;
}
