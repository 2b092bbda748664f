#include <inttypes.h>

#include "cli/commands/blocks/report.h"
#include "cli/options/options.h"

static hf_status find_piece(hf_piece *piece, uint64_t *number, struct invocation *call,
                            hf_pieces *pieces, hf_error *err)
{
    uint64_t wanted = UINT64_MAX;
    uint64_t offset = UINT64_MAX;
    HF_TRY(option_number(&wanted, call, "block", 0, INT64_MAX, err));
    HF_TRY(option_number(&offset, call, "offset", 0, INT64_MAX, err));
    hf_status status;
    for (*number = 0; (status = hf_pieces_next(piece, pieces, err)) == HF_OK; ++*number) {
        if (*number == wanted || piece->offset + piece->size > offset)
            return hf_pieces_examine(piece, pieces, err);
    }
    HF_TRY(status);
    status = hf_fail(err, HF_EUSAGE,
                     "it has only %" PRIu64 " blocks, counted from 0, in %" PRIu64 " bytes",
                     *number, hf_source_size(pieces->walk.source));
    return hf_in_file(status, call->args[0], err);
}

static hf_status print_one_block(struct invocation *call, hf_pieces *pieces, hf_error *err)
{
    hf_piece piece;
    uint64_t number;
    HF_TRY(find_piece(&piece, &number, call, pieces, err));
    if (!option_given(call, "payload"))
        HF_TRY(print_block_fields(call, pieces, &piece, number, option_given(call, "json"), err));
    else if (piece.fault.status == HF_OK)
        HF_TRY(print_bytes(call, piece.payload, err));
    if (piece.fault.status < 0)
        report_failure(call, &piece.fault);
    return HF_OK;
}

static bool names_directory(struct invocation *call)
{
    hf_entry entry;
    hf_error failure;
    return hf_stat(&entry, call->context, call->args[0], &call->arena, &failure) == HF_OK &&
           entry.kind == HF_ENTRY_DIRECTORY;
}

static hf_status run_blocks(struct invocation *call, hf_error *err)
{
    HF_TRY(options_exclude(call, "block", "offset", err));
    HF_TRY(options_exclude(call, "payload", "json", err));
    bool one = option_given(call, "block") || option_given(call, "offset");
    if (option_given(call, "payload") && !one)
        return hf_fail(err, HF_EUSAGE, "--payload needs --block or --offset");
    if (option_given(call, "payload") && call->width)
        return hf_fail_fix(err, HF_EUSAGE, "redirect it to a file or a pipe",
                           "--payload writes raw bytes, which are not for a terminal");

    hf_pieces pieces;
    hf_status status = hf_pieces_open(&pieces, call->context, call->args[0], err);
    if (status < 0 && names_directory(call))
        hf_error_advise(err, "name one HFile; `info` lists those of a directory");
    if (status == HF_OK)
        status = one ? print_one_block(call, &pieces, err)
                     : print_block_map(call, &pieces, option_given(call, "json"), err);
    if (status == HF_OK && pieces.fault.status < 0)
        report_failure(call, &pieces.fault);
    hf_pieces_release(&pieces);
    return status;
}

static const struct option_spec blocks_options[] = {
    {.name = "block",
     .value = "N",
     .help = "show block N of the map as annotated hex",
     .letter = 'b'},
    {.name = "offset", .value = "N", .help = "the same for the block that holds byte N"},
    {.name = "payload", .help = "write that block's unpacked bytes instead"},
    {0},
};

const struct command blocks_command = {
    .name = "blocks",
    .group = GROUP_LOOK,
    .arguments = "FILE",
    .summary = "Map a file's blocks, or show one as annotated hex",
    .details = "It goes on after damage, and shows what it can of a file without its key or its\n"
               "trailer. --offset takes the offset that an error message gives.\n",
    .examples = "blocks samples/orders.hfile\n"
                "blocks samples/items.hfile --block 0\n",
    .manual = "hfsh-inspect(1)",
    .min_args = 1,
    .max_args = 1,
    .arg_kinds = {VALUE_PATH},
    .options = {blocks_options, report_options},
    .takes_open_path = true,
    .run = run_blocks,
};
