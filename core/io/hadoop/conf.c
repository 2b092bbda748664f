#include "core/io/hadoop/conf.h"

#include <unistd.h>

#include "core/base/escape.h"
#include "core/base/text.h"
#include "core/io/path.h"
#include "core/io/state.h"
#include "core/io/xml.h"

#define MAX_FILE_SIZE (16 * HF_MIB)
#define MAX_INCLUDES 32
#define DEFAULT_UMASK 022
#define MAX_SUBSTITUTIONS 20 /* as in Hadoop */

typedef struct {
    hf_hadoop_conf *conf;
    hf_context *context;
    const char *path;
    unsigned *includes_left;
    hf_hadoop_property pending;
    const char *missing; /* the file that the open include names, if it is absent */
    bool in_fallback;
} conf_file;

static hf_status read_conf_file(conf_file *file, hf_error *err);

static hf_status include(conf_file *file, const char *href, hf_error *err)
{
    if (!*file->includes_left)
        return hf_fail(err, HF_ELIMIT, "more than %d includes; does a file include itself?",
                       MAX_INCLUDES);
    --*file->includes_left;

    hf_arena *arena = &file->conf->arena;
    conf_file included = {file->conf, file->context, hf_path_local(href),
                          .includes_left = file->includes_left};
    if (included.path[0] != '/')
        included.path = hf_path_join(arena, hf_path_parent(arena, file->path), included.path);
    HF_TRY(hf_arena_check(arena, err));
    hf_status status = read_conf_file(&included, err);
    file->missing = status == HF_ENOTFOUND ? included.path : NULL;
    return file->missing ? HF_OK : status;
}

/* NULL for an empty one, which leaves an earlier value as it is. */
static const char *keep(const conf_file *file, const char *text)
{
    if (!text || !*text)
        return NULL;
    return (const char *)hf_arena_copy(&file->conf->arena, hf_bytes_trim(hf_bytes_of(text))).ptr;
}

static hf_status open_element(const hf_xml_element *element, void *owner, hf_error *err)
{
    conf_file *file = owner;
    const char *href = hf_xml_attribute(element, "href");
    file->in_fallback |= hf_ends_with(element->path, "/fallback");
    if (hf_ends_with(element->path, "/include") && href && (file->missing || !file->in_fallback))
        return include(file, href, err);
    if (hf_ends_with(element->path, "/property"))
        file->pending = (hf_hadoop_property){
            keep(file, hf_xml_attribute(element, "name")),
            keep(file, hf_xml_attribute(element, "value")),
            strcmp(hf_either(hf_xml_attribute(element, "final"), ""), "true") == 0};
    return hf_arena_check(&file->conf->arena, err);
}

static hf_status close_element(const hf_xml_element *element, void *owner, hf_error *err)
{
    conf_file *file = owner;
    hf_hadoop_property *pending = &file->pending;
    if (hf_ends_with(element->path, "/name")) {
        pending->name = hf_either(keep(file, element->text), pending->name);
    } else if (hf_ends_with(element->path, "/value")) {
        pending->value = hf_either(keep(file, element->text), pending->value);
    } else if (hf_ends_with(element->path, "/final")) {
        pending->final = strcmp(element->text, "true") == 0;
    } else if (hf_ends_with(element->path, "/property")) {
        if (pending->name && (file->missing || !file->in_fallback))
            HF_TRY(HF_ARRAY_PUSH(&file->conf->properties, *pending, err));
    } else if (hf_ends_with(element->path, "/include")) {
        if (file->missing && !file->in_fallback)
            return hf_fail_fix(err, HF_EUSAGE, "give the include an xi:fallback, or remove it",
                               "it includes %s, which does not exist",
                               hf_show(hf_bytes_of(file->missing)).text);
        file->missing = NULL;
        file->in_fallback = false;
    }
    return hf_arena_check(&file->conf->arena, err);
}

static hf_status read_conf_file(conf_file *file, hf_error *err)
{
    if (hf_path_is_remote(file->path))
        return hf_in_file(hf_fail(err, HF_EUSAGE, "configuration must be in a local file"),
                          file->path, err);
    hf_buffer text = {0};
    hf_status status = hf_read_file(&text, file->context, file->path, MAX_FILE_SIZE, err);
    if (status == HF_OK)
        status = hf_xml_walk(hf_buffer_bytes(&text), open_element, close_element, file, err);
    hf_buffer_release(&text);
    return hf_in_setting(status, file->path, err);
}

hf_status hf_hadoop_conf_read(hf_hadoop_conf *conf, hf_context *context, const char *path,
                              hf_error *err)
{
    unsigned includes_left = MAX_INCLUDES;
    conf_file file = {conf, context, path, .includes_left = &includes_left};
    return read_conf_file(&file, err);
}

static hf_status read_if_present(hf_hadoop_conf *conf, hf_context *context, const char *directory,
                                 const char *name, hf_error *err)
{
    const char *path = hf_path_join(&conf->arena, directory, name);
    if (!path)
        return hf_arena_check(&conf->arena, err);
    hf_status status = hf_hadoop_conf_read(conf, context, path, err);
    return status == HF_ENOTFOUND ? HF_OK : status;
}

typedef struct {
    const char *variable, *home_variable, *under_home;
    const char *usual, *usual_file; /* where packages put it, and what shows that one has */
} conf_place;

static const conf_place hbase_place = {"HBASE_CONF_DIR", "HBASE_HOME", "conf", "/etc/hbase/conf",
                                       "/etc/hbase/conf/hbase-site.xml"};
static const conf_place hadoop_place = {"HADOOP_CONF_DIR", "HADOOP_HOME", "etc/hadoop",
                                        "/etc/hadoop/conf", "/etc/hadoop/conf/core-site.xml"};

/* NULL if neither variable names one. */
static const char *named_directory(const conf_place *place, hf_arena *arena)
{
    return hf_either(hf_environment(place->variable),
                     hf_path_join(arena, hf_environment(place->home_variable), place->under_home));
}

/* A variable that is set but empty turns it off. */
static const char *usual_directory(const conf_place *place)
{
    bool is_wanted = !getenv(place->variable) && !hf_environment(place->home_variable);
    return is_wanted && access(place->usual_file, R_OK) == 0 ? place->usual : NULL;
}

const char *hf_hbase_conf_directory(hf_arena *arena)
{
    return hf_either(named_directory(&hbase_place, arena), usual_directory(&hbase_place));
}

hf_status hf_hadoop_conf_read_hdfs(hf_hadoop_conf *conf, hf_context *context, hf_error *err)
{
    /* HBase's directory often holds copies of Hadoop's files. What the user names counts most. */
    const char *directories[] = {usual_directory(&hbase_place), usual_directory(&hadoop_place),
                                 named_directory(&hbase_place, &conf->arena),
                                 named_directory(&hadoop_place, &conf->arena)};
    for (size_t i = 0; i < HF_COUNT(directories); i++) {
        HF_TRY(read_if_present(conf, context, directories[i], "core-site.xml", err));
        HF_TRY(read_if_present(conf, context, directories[i], "hdfs-site.xml", err));
    }
    return HF_OK;
}

static const char *raw_value(const hf_hadoop_conf *conf, const char *name)
{
    const char *value = NULL;
    for (size_t i = 0; i < conf->properties.count; i++) {
        const hf_hadoop_property *property = &conf->properties.items[i];
        if (strcmp(property->name, name) != 0)
            continue;
        value = hf_either(property->value, value);
        if (property->final)
            break;
    }
    return value;
}

/* NAME:-TEXT gives the text if the variable is unset or empty, and NAME-TEXT if it is unset. */
static const char *environment_value(char *name)
{
    char *dash = strchr(name, '-');
    if (!dash)
        return getenv(name);
    bool takes_empty = dash == name || dash[-1] != ':';
    *(takes_empty ? dash : dash - 1) = '\0';
    return hf_either(takes_empty ? getenv(name) : hf_environment(name), dash + 1);
}

/* What ${name} stands for: an environment variable, a property of Java's, or another setting. */
static const char *variable_value(const hf_hadoop_conf *conf, char *name)
{
    if (hf_starts_with(name, "env."))
        return environment_value(name + strlen("env."));
    if (strcmp(name, "user.name") == 0)
        return hf_environment("USER");
    if (strcmp(name, "user.home") == 0)
        return hf_environment("HOME");
    return strcmp(name, "java.io.tmpdir") == 0 ? "/tmp" : raw_value(conf, name);
}

const char *hf_hadoop_conf_get(const hf_hadoop_conf *conf, const char *name, hf_arena *arena)
{
    const char *raw = name ? raw_value(conf, name) : NULL;
    const char *value = raw ? hf_arena_printf(arena, "%s", raw) : NULL;
    for (int i = 0; value && i < MAX_SUBSTITUTIONS; i++) {
        const char *start = strstr(value, "${");
        const char *end = start ? strchr(start, '}') : NULL;
        for (const char *inner; end && (inner = strstr(start + 2, "${")) && inner < end;)
            start = inner;
        char *variable =
            end ? hf_arena_printf(arena, "%.*s", (int)(end - start - 2), start + 2) : NULL;
        const char *replacement = variable ? variable_value(conf, variable) : NULL;
        if (!replacement)
            break;
        value =
            hf_arena_printf(arena, "%.*s%s%s", (int)(start - value), value, replacement, end + 1);
    }
    return value && *value ? value : NULL;
}

const char *hf_hadoop_default_file_system(const hf_hadoop_conf *conf, hf_arena *arena)
{
    const char *url = hf_hadoop_conf_get(conf, "fs.defaultFS", arena);
    return url ? url : hf_hadoop_conf_get(conf, "fs.default.name", arena);
}

/* Clauses such as u=rwx,g=rx,o= say what is left, rather than what is taken away. */
static bool parse_symbolic_umask(int *umask, const char *text)
{
    int left = 0;
    while (*text) {
        int who = 0, rights = 0;
        for (; *text && strchr("ugoa", *text); text++)
            who |= *text == 'a' ? 0777 : 0700 >> 3 * strcspn("ugo", (char[]){*text, '\0'});
        char sign = *text;
        if (!sign || !strchr("+-=", sign))
            return false;
        while (*++text && strchr("rwx", *text))
            rights |= 0444 >> strcspn("rwx", (char[]){*text, '\0'});
        who = who ? who : 0777;
        left &= sign == '=' ? ~who : ~0;
        left = sign == '-' ? left & ~(who & rights) : left | (who & rights);
        text += strspn(text, ", ");
    }
    *umask = ~left & 0777;
    return true;
}

hf_status hf_hadoop_umask(int *umask, const hf_hadoop_conf *conf, hf_arena *arena, hf_error *err)
{
    const char *text = hf_hadoop_conf_get(conf, "fs.permissions.umask-mode", arena);
    *umask = DEFAULT_UMASK;
    if (!text)
        return hf_arena_check(arena, err);
    char *end;
    unsigned long octal = strtoul(text, &end, 8);
    if (!*end && octal <= 0777)
        *umask = (int)octal;
    else if (!parse_symbolic_umask(umask, text))
        return hf_fail_fix(err, HF_EUSAGE, "write it as 027, or as u=rwx,g=rx,o=",
                           "fs.permissions.umask-mode is \"%s\"", hf_show(hf_bytes_of(text)).text);
    return HF_OK;
}

void hf_hadoop_conf_release(hf_hadoop_conf *conf)
{
    free(conf->properties.items);
    hf_arena_release(&conf->arena);
    *conf = (hf_hadoop_conf){0};
}
