/* One load's files in a table: the cells, regions and fate of each. */
#include "cli/commands/verify/report.h"
#include "cli/output/text_table.h"
#include "core/base/number.h"

#define MOST_FILES 12
#define MOST_FAMILIES 4
#define MAP_WIDTH 32
#define ROW_WIDTH 20

static size_t map_width(const hf_load *load)
{
    return HF_MIN(load->splits.count + 1, MAP_WIDTH);
}

static size_t column_of(const hf_load *load, size_t region)
{
    return region * map_width(load) / (load->splits.count + 1);
}

static hf_shown show_place(const hf_load *load, const hf_load_file *file)
{
    const hf_file_summary *summary = file->summary;
    hf_shown place = {""};
    if (load->has_splits && file->piece_count > 0) {
        memset(place.text, '.', map_width(load));
        for (size_t i = 0; i < file->piece_count; i++)
            place.text[column_of(load, file->pieces[i].region)] = '#';
    } else if (!load->has_splits && summary->has_rows) {
        snprintf(place.text, sizeof place.text, "%.99s to %.99s",
                 hf_show_within(summary->first_row, ROW_WIDTH).text,
                 hf_show_within(summary->last_row, ROW_WIDTH).text);
    }
    return place;
}

static void add_fate(struct text_table *table, const hf_load_file *file)
{
    hf_buffer text = {0};
    hf_buffer_append_text(&text, hf_fate_name(file->fate));
    if (file->deleted)
        hf_buffer_append_text(&text, ", deleted");
    if (file->fate == HF_FATE_SPLIT)
        hf_buffer_printf(&text, ", %s of %s parts loaded", hf_show_count(file->arrived_count).text,
                         hf_show_count(file->piece_count).text);
    if (file->cause && !hf_load_file_arrives(file))
        hf_buffer_printf(&text, " [%s]", file->cause->id);
    enum style style = hf_load_file_arrives(file) ? STYLE_GREEN
                       : file->holds_data         ? STYLE_RED
                                                  : STYLE_DIM;
    text_table_add_styled(table, style, "%s", keep_text(table->call, &text));
}

static void add_file(struct text_table *table, const hf_load *load, const hf_load_file *file)
{
    const hf_file_summary *summary = file->summary;
    const char *name = summary->path + strlen(load->path);
    text_table_add(table, "%s", safe_text(table->call, name + strspn(name, "/")));
    bool is_counted = summary->state > HF_FILE_UNOPENED || summary->declared_cells > 0;
    text_table_add(table, "%s", is_counted ? hf_show_count(hf_summary_cells(summary)).text : "?");
    text_table_add(table, "%s", show_place(load, file).text);
    add_fate(table, file);
}

/* The lower, the more a reader needs to see it. */
static unsigned urgency(const hf_load_file *file)
{
    if (hf_load_file_arrives(file))
        return file->fate == HF_FATE_SPLIT ? 3 : 4;
    return !file->holds_data ? 4 : file->deleted ? 0 : file->cause ? 1 : 2;
}

#define URGENCIES 5

static void add_files(struct text_table *table, const hf_load *load, size_t most)
{
    uint64_t unlisted[HF_FATE_LOADED + 1] = {0};
    size_t listed = 0;
    bool lists_all = load->files.count <= most;
    for (unsigned level = 0; level < (lists_all ? 1 : URGENCIES); level++) {
        for (size_t i = 0; i < load->files.count; i++) {
            const hf_load_file *file = &load->files.items[i];
            if (!lists_all && urgency(file) != level)
                continue;
            if (lists_all || listed++ < most - 2)
                add_file(table, load, file);
            else
                unlisted[file->fate]++;
        }
    }
    for (hf_fate fate = 0; fate <= HF_FATE_LOADED; fate++) {
        if (unlisted[fate] == 0)
            continue;
        text_table_add(table, "and %s more", hf_show_count(unlisted[fate]).text);
        text_table_add(table, "%s", "");
        text_table_add(table, "%s", "");
        text_table_add(table, "%s", hf_fate_name(fate));
    }
}

/* A row of the map that counts one family's files, by the busiest region of each column. */
static hf_status add_family(struct text_table *table, const hf_load *load, hf_bytes family,
                            hf_error *err)
{
    size_t *counts = calloc(load->splits.count + 1, sizeof *counts);
    if (!counts)
        return hf_fail_memory(err);
    size_t columns[MAP_WIDTH] = {0}, most = 0;
    for (size_t i = 0; i < load->files.count; i++) {
        const hf_load_file *file = &load->files.items[i];
        if (file->fate == HF_FATE_SKIPPED || !hf_bytes_equal(file->family, family))
            continue;
        for (size_t j = 0; j < file->piece_count; j++) {
            size_t count = ++counts[file->pieces[j].region];
            size_t *column = &columns[column_of(load, file->pieces[j].region)];
            *column = HF_MAX(*column, count);
            most = HF_MAX(most, count);
        }
    }
    free(counts);
    char map[MAP_WIDTH + 1] = "";
    for (size_t i = 0; i < map_width(load); i++)
        map[i] = ".123456789+!"[columns[i] > load->loader.max_files ? 11 : HF_MIN(columns[i], 10)];
    text_table_add_styled(table, STYLE_DIM, "all of %s", hf_show(family).text);
    text_table_add(table, "%s", "");
    text_table_add_styled(table, STYLE_DIM, "%s", map);
    text_table_add_styled(table, STYLE_DIM, "at most %s a region",
                          hf_show_amount(most, "file").text);
    return HF_OK;
}

hf_status print_load_files(struct invocation *call, const hf_load *load, bool everything,
                           hf_error *err)
{
    const char *place = load->has_splits
                            ? hf_arena_printf(&call->arena, "%s REGION%s",
                                              hf_show_count(load->splits.count + 1).text,
                                              load->splits.count ? "S" : "")
                            : "ROWS";
    const struct text_column columns[] = {{.title = "FILE"},
                                          {"CELLS", .right_aligned = true},
                                          {.title = place},
                                          {.title = "OUTCOME"}};
    struct text_table table = {.call = call, .columns = columns, .column_count = HF_COUNT(columns)};
    add_files(&table, load, everything ? SIZE_MAX : MOST_FILES);
    hf_bytes family = HF_NO_BYTES;
    size_t families = 0;
    hf_status status = HF_OK;
    for (size_t i = 0; status == HF_OK && load->has_splits && i < load->files.count; i++) {
        const hf_load_file *file = &load->files.items[i];
        if (file->family.len == 0 || hf_bytes_equal(file->family, family))
            continue;
        family = file->family;
        if (everything || families++ < MOST_FAMILIES)
            status = add_family(&table, load, family, err);
    }
    if (status == HF_OK)
        return text_table_finish(&table, err);
    text_table_release(&table);
    return status;
}
