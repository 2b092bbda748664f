/* The owner reads chunks and the threads parse them; each chunk becomes a batch. */
#include "core/text/dump_input.h"

#include "core/base/number.h"
#include "core/base/pipeline.h"
#include "core/io/lines.h"
#include "core/text/chunks.h"
#include "core/text/dump_line.h"

/* Dumps may be joined, and their lines put in any order, so only the sum means something. */
struct closing_counts {
    uint64_t sum;
    int64_t last_line; /* 0 without any */
};

struct dump_cursor {
    hf_cursor base;
    hf_arena arena;
    const char *path;
    hf_format format;
    const hf_parser *parser;
    const char *count_prefix; /* or NULL */
    hf_dump_layout layout;
    hf_chunks chunks;
    hf_pipeline *pipeline;
    int64_t lines;     /* before the next job's */
    hf_status reading; /* counts once the chunks before it are out */
    hf_error failure;
    bool started;
    uint64_t cells;
    struct closing_counts counts;
};

struct job {
    hf_buffer text, storage;
    HF_ARRAY(hf_cell) cells;
    struct closing_counts counts;
    int64_t lines;
    bool is_first;
};

static hf_status check_key(const hf_key *key, hf_error *err)
{
    if (key->row.len == 0 || key->row.len > HF_MAX_ROW_LENGTH)
        return hf_fail_fix(err, HF_EDATA, "HBase takes rows of 1 to 32,767 bytes", "the row has %s",
                           hf_show_amount(key->row.len, "byte").text);
    if (key->family.len > HF_MAX_FAMILY_LENGTH)
        return hf_fail_fix(err, HF_EDATA, "HBase takes families of up to 127 bytes",
                           "the family has %s", hf_show_amount(key->family.len, "byte").text);
    if (key->timestamp < 0)
        return hf_fail_fix(err, HF_EDATA,
                           "HBase cannot read such a cell back: correct it or remove it",
                           "the timestamp %jd is negative", (intmax_t)key->timestamp);
    return HF_OK;
}

static void advise_on_first_line(hf_error *err, const hf_splitter *splitter, hf_format format)
{
    hf_format own = hf_format_of_line(splitter->line);
    if (own != HF_NO_FORMAT && own != format)
        hf_error_advise(err, "it looks like another format: use --from %s", hf_format_names[own]);
    else if (memmem(splitter->line.ptr, splitter->line.len, ";Put;", 5))
        hf_error_advise(
            err, "the fields are separated by semicolons: save the file with %s",
            hf_parsers[format]->dialect.separator == '\t' ? "tabs" : "commas, or with its header");
    else if (own != format && hf_format_of_line(splitter->rest) == format &&
             (splitter->count < 4 || splitter->fields.items[3].len == 0))
        hf_error_advise(err, "if a title stands above the cells, remove it");
}

static void add_count(struct closing_counts *counts, uint64_t count, int64_t line)
{
    counts->sum += HF_MIN(count, UINT64_MAX - counts->sum);
    counts->last_line = line;
}

/* HF_END if the line is something else. */
static hf_status parse_count(struct job *job, const hf_splitter *splitter, const char *prefix,
                             hf_error *err)
{
    hf_bytes line = splitter->line;
    while (hf_field_starts_with(line, ' '))
        line = hf_bytes_after(line, 1);
    if (!hf_field_starts_with(line, (uint8_t)prefix[0]) ||
        !hf_bytes_starts_with(line, hf_bytes_of(prefix)))
        return HF_END;
    line = hf_bytes_after(line, strlen(prefix));
    uint64_t count;
    if (!hf_parse_u64(&count, hf_line_trim(line)))
        return hf_fail_fix(err, HF_EDATA, "check that the dump is whole",
                           "the closing count \"%s\" is not a number", hf_show(line).text);
    add_count(&job->counts, count, splitter->number);
    return HF_OK;
}

static hf_status parse_line(hf_cell *cell, struct job *job, const hf_splitter *line,
                            const struct dump_cursor *self, hf_error *err)
{
    hf_status status =
        self->count_prefix ? parse_count(job, line, self->count_prefix, err) : HF_END;
    if (status == HF_END)
        return self->parser->parse_line(cell, &job->storage, line, &self->layout, err);
    return status < 0 ? status : HF_END;
}

/* The place after the job's last cell, zeroed. */
static hf_status next_cell(hf_cell **cell, struct job *job, hf_error *err)
{
    HF_TRY(HF_ARRAY_RESERVE(&job->cells, job->cells.count + 1, err));
    *cell = &job->cells.items[job->cells.count];
    **cell = (hf_cell){0};
    return HF_OK;
}

static hf_status parse_lines(struct job *job, hf_splitter *splitter, const struct dump_cursor *self,
                             hf_error *err)
{
    hf_status status;
    while ((status = hf_splitter_next(splitter, err)) == HF_OK) {
        if (hf_splitter_line_is_blank(splitter))
            continue;
        hf_cell *cell;
        HF_TRY(next_cell(&cell, job, err));
        status = parse_line(cell, job, splitter, self, err);
        HF_TRY(status);
        if (status == HF_OK) {
            HF_TRY(check_key(&cell->key, err));
            job->cells.count++;
        }
    }
    return status == HF_END ? HF_OK : status;
}

/* The splitter only counts the lines, up to that of a fault. */
static hf_status take_cells(struct job *job, hf_splitter *splitter, const hf_parser *parser,
                            hf_error *err)
{
    hf_bytes rest = splitter->rest;
    hf_status status;
    do {
        hf_cell *cell;
        HF_TRY(next_cell(&cell, job, err));
        status = parser->take_cell(cell, &job->storage, &rest, err);
        if (status == HF_OK && (status = check_key(&cell->key, err)) == HF_OK)
            job->cells.count++;
    } while (status == HF_OK);
    while (splitter->rest.len > 0 && splitter->rest.len >= rest.len)
        HF_TRY(hf_splitter_next(splitter, err));
    return status == HF_END ? HF_OK : status;
}

static hf_status parse_chunk(void *data, void *scratch, void *owner, hf_error *err)
{
    struct job *job = data;
    hf_splitter *splitter = scratch;
    const struct dump_cursor *self = owner;
    job->cells.count = job->storage.len = 0;
    job->counts = (struct closing_counts){0};
    if (!hf_buffer_reserve(&job->storage, job->text.len + 1))
        return hf_fail_memory(err);
    if (!self->chunks.charset)
        HF_TRY(hf_refuse_other_charset(hf_buffer_bytes(&job->text), err));
    hf_splitter_start(splitter, hf_buffer_bytes(&job->text), self->chunks.dialect);
    hf_status status = self->parser->take_cell ? take_cells(job, splitter, self->parser, err)
                                               : parse_lines(job, splitter, self, err);
    job->lines = splitter->lines_read;
    if (status != HF_EDATA)
        return status;
    if (job->is_first && job->cells.count == 0)
        advise_on_first_line(err, splitter, self->format);
    return hf_in_line(status, splitter->number, err);
}

static void release_job(void *data)
{
    struct job *job = data;
    hf_buffer_release(&job->text);
    hf_buffer_release(&job->storage);
    free(job->cells.items);
}

static void release_splitter(void *scratch)
{
    hf_splitter_release(scratch);
}

static hf_status in_next_line(const struct dump_cursor *self, hf_status status, hf_error *err)
{
    if (hf_is_data_fault(status))
        err->line = self->lines + HF_MAX(err->line, 1);
    return hf_in_file(status, self->path, err);
}

static hf_status end_text(const struct dump_cursor *self, hf_error *err)
{
    if (self->counts.last_line == 0 || self->counts.sum == self->cells)
        return HF_END;
    hf_status status =
        hf_fail_fix(err, HF_EDATA,
                    "dump the cells again; if lines were added or removed on purpose, leave out "
                    "the count, as grep '^K: ' does",
                    "the text has %s, but by its closing count there are %s",
                    hf_show_amount(self->cells, "cell").text, hf_show_count(self->counts.sum).text);
    return hf_in_file(hf_in_line(status, self->counts.last_line, err), self->path, err);
}

static hf_status dump_next(hf_cursor *base, hf_batch *batch, hf_error *err)
{
    struct dump_cursor *self = (struct dump_cursor *)base;
    struct job *job;
    while (self->reading == HF_OK && hf_pipeline_has_room(self->pipeline)) {
        HF_TRY(hf_pipeline_claim((void **)&job, self->pipeline, err));
        job->is_first = !self->started;
        self->started = true;
        self->reading = hf_chunks_next(&job->text, &self->chunks, &self->failure);
        if (self->reading == HF_OK)
            hf_pipeline_submit(self->pipeline, 4 * job->text.len);
    }
    hf_status status = hf_pipeline_take((void **)&job, self->pipeline, err);
    if (status == HF_END && self->reading < 0) {
        *err = self->failure;
        status = self->reading;
    }
    if (status != HF_OK)
        return status == HF_END ? end_text(self, err) : in_next_line(self, status, err);
    if (job->counts.last_line)
        add_count(&self->counts, job->counts.sum, self->lines + job->counts.last_line);
    self->cells += job->cells.count;
    self->lines += job->lines;
    batch->cells = job->cells.items;
    batch->count = job->cells.count;
    batch->path = self->path;
    batch->padded = true;
    return HF_OK;
}

static hf_status read_header(struct dump_cursor *self, hf_buffer *text, hf_splitter *splitter,
                             hf_error *err)
{
    hf_status status = hf_chunks_next(text, &self->chunks, err);
    if (status != HF_OK)
        return status;
    status = self->parser->read_header(&self->layout, splitter, hf_buffer_bytes(text), err);
    HF_TRY(hf_in_line(status, splitter->number, err));
    if (status == HF_END)
        return hf_chunks_unread(&self->chunks, hf_buffer_bytes(text), err);
    self->chunks.dialect = splitter->dialect;
    self->lines = splitter->lines_read;
    return hf_chunks_unread(&self->chunks, splitter->rest, err);
}

static hf_status start(struct dump_cursor *self, hf_context *context, hf_error *err)
{
    static const hf_pipeline_plan plan = {.job_size = sizeof(struct job),
                                          .scratch_size = sizeof(hf_splitter),
                                          .run = parse_chunk,
                                          .release_job = release_job,
                                          .release_scratch = release_splitter};
    HF_TRY(hf_arena_check(&self->arena, err));
    if (!self->parser)
        return hf_fail_fix(err, HF_EUSAGE, "dump the cells in a format that --from takes",
                           "the %s format cannot be read back", hf_format_names[self->format]);
    self->chunks.dialect = self->parser->dialect;
    self->chunks.max_line = context->max_block_size;
    self->chunks.limit_option = "--max-block-size";
    HF_TRY(hf_chunks_open(&self->chunks, context, self->path, err));
    if (self->parser->read_header) {
        hf_buffer text = {0};
        hf_splitter splitter = {0};
        hf_status status = read_header(self, &text, &splitter, err);
        hf_buffer_release(&text);
        hf_splitter_release(&splitter);
        HF_TRY(in_next_line(self, status, err));
    }
    return hf_pipeline_create(&self->pipeline, context, &plan, self, err);
}

static void dump_free(hf_cursor *base)
{
    struct dump_cursor *self = (struct dump_cursor *)base;
    hf_pipeline_free(self->pipeline);
    hf_chunks_close(&self->chunks);
    hf_arena_release(&self->arena);
    free(self);
}

hf_status hf_cursor_over_dump(hf_cursor **out, hf_context *context, const char *path,
                              const hf_dump_options *options, hf_error *err)
{
    static const hf_cursor_ops ops = {dump_next, dump_free};
    struct dump_cursor *self = calloc(1, sizeof *self);
    if (!self)
        return hf_fail_memory(err);
    self->base.ops = &ops;
    self->path = hf_arena_printf(&self->arena, "%s", path);
    self->format = options->format;
    self->parser = hf_parsers[self->format];
    self->count_prefix = hf_printers[self->format]->count_prefix;
    self->layout.family = hf_arena_copy(&self->arena, options->family);
    if (options->charset)
        self->chunks.charset = hf_arena_printf(&self->arena, "%s", options->charset);
    hf_status status = start(self, context, err);
    if (status < 0) {
        dump_free(&self->base);
        return status;
    }
    *out = &self->base;
    return HF_OK;
}
