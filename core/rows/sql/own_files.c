/*
 * The files that a query has DuckDB open, as in read_csv('a.csv') or FROM 'a.csv'. DuckDB does not
 * tell which they are, so any word of the query that names files counts. That can only make an
 * output more private.
 */
#include <ctype.h>
#include <glob.h>
#include <sys/stat.h>

#include "core/base/regex.h"
#include "core/base/text.h"
#include "core/io/origins.h"
#include "core/io/path.h"
#include "core/rows/sql/database.h"

#define TEXT "'(?:[^']++|'')*+'"
#define PLAIN_NAMES "\\s*+(?:" TEXT "|\\[\\s*+" TEXT "(?:\\s*+,\\s*+" TEXT ")*+\\s*+\\])\\s*+[,)]"
#define READER "\\b(?:read_\\w+|parquet_scan|query_table)\"?\\s*\\("
/* Names that are computed, or that stand for files at any depth. */
#define UNKNOWN_FILES READER "(?!" PLAIN_NAMES ")|\\bquery\\s*\\(|\\*\\*/|/\\*\\*'"

static hf_status holds(bool *found, const char *query, const char *pattern, hf_error *err)
{
    hf_regex *regex;
    HF_TRY(hf_regex_compile(&regex, hf_bytes_of(pattern), HF_REGEX_ANY_CASE, err));
    hf_status status = hf_regex_matches(found, regex, hf_bytes_of(query), err);
    hf_regex_free(regex);
    return status;
}

static hf_status note_matches(hf_sql *sql, const char *pattern, hf_error *err)
{
    /* Aliases of inputs, which are noted under their own names. */
    if (hf_starts_with(pattern, sql->directory))
        return HF_OK;
    glob_t found = {0};
    int outcome =
        glob(hf_path_local(pattern), GLOB_TILDE | GLOB_NOSORT | GLOB_NOCHECK, NULL, &found);
    hf_status status = outcome == GLOB_NOSPACE ? hf_fail_memory(err) : HF_OK;
    for (size_t i = 0; status == HF_OK && i < found.gl_pathc; i++) {
        struct stat about;
        if (stat(found.gl_pathv[i], &about) == 0 && S_ISREG(about.st_mode))
            status = hf_origins_note(sql->options.context, found.gl_pathv[i],
                                     (int)(about.st_mode & 0777), err);
    }
    globfree(&found);
    return status;
}

static bool is_in_bare_word(char byte)
{
    return isalnum((uint8_t)byte) || byte == '_' || byte == '.' || (uint8_t)byte > 127;
}

/* Gives what follows a quoted or bare word, a comment, or any other byte. */
static const char *next_word(hf_buffer *word, const char *at)
{
    word->len = 0;
    if (hf_starts_with(at, "--"))
        return at + strcspn(at, "\n");
    if (hf_starts_with(at, "/*"))
        return strstr(at, "*/") ? strstr(at, "*/") + 2 : at + strlen(at);
    if (*at == '\'' || *at == '"') {
        char quote = *at++;
        for (; *at && (*at != quote || *++at == quote); at++)
            hf_buffer_append_byte(word, (uint8_t)*at);
        return at;
    }
    while (is_in_bare_word(*at))
        hf_buffer_append_byte(word, (uint8_t)*at++);
    return at + (word->len == 0);
}

hf_status hf_sql_note_own_files(hf_sql *sql, const char *query, hf_error *err)
{
    bool calls_reader, is_unknown;
    HF_TRY(holds(&calls_reader, query, READER, err));
    HF_TRY(holds(&is_unknown, query, UNKNOWN_FILES, err));
    if (is_unknown)
        return hf_origins_note(sql->options.context, sql->directory, 0600, err);
    hf_buffer word = {0};
    hf_status status = HF_OK;
    for (const char *at = query; status == HF_OK && *at;) {
        bool is_text = *at == '\'';
        at = next_word(&word, at);
        const char *name = hf_buffer_text(&word);
        status = hf_buffer_check(&word, err);
        /* Without a reader, DuckDB goes by a name's ending. */
        if (status == HF_OK && *name && (strchr(name + 1, '.') || (is_text && calls_reader)))
            status = note_matches(sql, name, err);
    }
    hf_buffer_release(&word);
    return status;
}
