#include "core/io/aws/profile.h"

#include <strings.h>

#include "core/base/escape.h"
#include "core/base/text.h"
#include "core/io/io.h"
#include "core/io/state.h"
#include "core/io/text.h"

#define MAX_FILE_SIZE (16 * HF_MIB)
#define MAX_REGION_LENGTH 64

typedef struct {
    hf_aws_profile *profile;
    hf_arena *arena;
    bool is_config;
    const char *section, *parent; /* of the line being read */
} profile_file;

static const char *copy(hf_arena *arena, hf_bytes text)
{
    return (const char *)hf_arena_copy(arena, hf_bytes_trim(text)).ptr;
}

/* Only the config file puts "profile" before a name, and even there "default" may go without. */
static const char *section_name(hf_arena *arena, const char *heading)
{
    hf_bytes name = hf_bytes_trim(hf_bytes_at(heading + 1, strcspn(heading + 1, "]")));
    const char *kind = hf_bytes_starts_with(name, HF_LITERAL("services ")) ? "services" : "profile";
    size_t length = strlen(kind);
    if (hf_bytes_starts_with(name, hf_bytes_of(kind)) && name.len > length &&
        isspace(name.ptr[length]))
        name = hf_bytes_trim(hf_bytes_after(name, length));
    return hf_arena_printf(arena, "%s %.*s", kind, (int)name.len, (const char *)name.ptr);
}

static hf_bytes plain_value(const char *text)
{
    size_t length = 0;
    while (text[length] && !(length && strchr("#;", text[length]) && isspace(text[length - 1])))
        length++;
    hf_bytes value = hf_bytes_trim(hf_bytes_at(text, length));
    bool quoted =
        value.len >= 2 && strchr("\"'", value.ptr[0]) && value.ptr[value.len - 1] == value.ptr[0];
    return quoted ? hf_bytes_at(value.ptr + 1, value.len - 2) : value;
}

/* A section's heading is kept as a setting with an empty key. */
static hf_status read_line(profile_file *file, const char *line, hf_error *err)
{
    hf_arena *arena = file->arena;
    const char *text = line + strspn(line, " \t");
    size_t key_length = strcspn(text, "=:");
    hf_aws_setting setting = {file->profile->last, file->section, "", "", "", file->is_config};
    if (*text == '[') {
        setting.section = file->section = section_name(arena, text);
        file->parent = NULL;
    } else if (file->section && text[key_length] && !strchr("#;", *text)) {
        setting.key = copy(arena, hf_bytes_at(text, key_length));
        setting.value = copy(arena, plain_value(text + key_length + 1));
        setting.as_typed = copy(arena, hf_bytes_of(text + key_length + 1));
        HF_TRY(hf_arena_check(arena, err));
        if (text > line && file->parent)
            setting.key = hf_arena_printf(arena, "%s.%s", file->parent, setting.key);
        else
            file->parent = text > line || *setting.value ? NULL : setting.key;
    } else {
        return HF_OK;
    }
    hf_aws_setting *kept = hf_arena_array(arena, 1, sizeof *kept);
    if (!kept || arena->failed)
        return hf_fail_memory(err);
    *kept = setting;
    file->profile->last = kept;
    return HF_OK;
}

static hf_status read_lines(profile_file *file, hf_buffer *text, hf_error *err)
{
    hf_buffer_text(text);
    HF_TRY(hf_buffer_check(text, err));
    char *lines = (char *)text->ptr;
    for (const char *line; (line = strsep(&lines, "\r\n"));)
        HF_TRY(read_line(file, line, err));
    return HF_OK;
}

static hf_status read_profile_file(profile_file file, hf_context *context, const char *variable,
                                   const char *under_home, hf_error *err)
{
    const char *path = hf_environment(variable);
    if (!path || hf_starts_with(path, "~/"))
        path = hf_path_join(file.arena, hf_environment("HOME"), path ? path + 2 : under_home);
    if (!path || hf_path_is_remote(path))
        return hf_arena_check(file.arena, err);

    hf_buffer text = {0};
    hf_status status = hf_read_text_file(&text, context, path, MAX_FILE_SIZE, err);
    if (status == HF_OK)
        status = read_lines(&file, &text, err);
    hf_buffer_release(&text);
    return status == HF_ENOTFOUND ? HF_OK : hf_in_setting(status, path, err);
}

static const hf_aws_setting *find(const hf_aws_profile *profile, const char *section,
                                  const char *key)
{
    const hf_aws_setting *setting = section ? profile->last : NULL;
    while (setting &&
           (strcmp(setting->section, section) != 0 || strcasecmp(setting->key, key) != 0))
        setting = setting->earlier;
    return setting;
}

const hf_aws_setting *hf_aws_setting_find(const hf_aws_profile *profile, const char *section,
                                          const char *key)
{
    const hf_aws_setting *setting = find(profile, section, key);
    return setting && *setting->value ? setting : NULL;
}

const char *hf_aws_profile_value(const hf_aws_profile *profile, const char *key)
{
    const hf_aws_setting *setting = hf_aws_setting_find(profile, profile->section, key);
    return setting ? setting->value : NULL;
}

hf_status hf_aws_profile_read(hf_aws_profile *profile, hf_context *context, hf_arena *arena,
                              hf_error *err)
{
    const char *name =
        hf_either(hf_environment("AWS_PROFILE"), hf_environment("AWS_DEFAULT_PROFILE"));
    *profile = (hf_aws_profile){.name = hf_either(name, "default")};
    profile->section = hf_arena_printf(arena, "profile %s", profile->name);
    HF_TRY(hf_arena_check(arena, err));
    HF_TRY(read_profile_file((profile_file){profile, arena, .is_config = true}, context,
                             "AWS_CONFIG_FILE", ".aws/config", err));
    HF_TRY(read_profile_file((profile_file){profile, arena, .is_config = false}, context,
                             "AWS_SHARED_CREDENTIALS_FILE", ".aws/credentials", err));
    if (strcmp(profile->name, "default") != 0 && !find(profile, profile->section, ""))
        return hf_fail_fix(err, HF_EUSAGE, "see ~/.aws/config and ~/.aws/credentials",
                           "AWS_PROFILE names \"%s\", but there is no such profile",
                           hf_show(hf_bytes_of(profile->name)).text);

    const char *region =
        hf_either(hf_environment("AWS_REGION"), hf_environment("AWS_DEFAULT_REGION"));
    profile->region = hf_either(region, hf_aws_profile_value(profile, "region"));
    profile->ca_file =
        hf_either(hf_environment("AWS_CA_BUNDLE"), hf_aws_profile_value(profile, "ca_bundle"));
    return profile->region ? hf_aws_region_check(profile->region, err) : HF_OK;
}

typedef struct {
    hf_aws_profile profile;
    hf_arena arena;
} kept_profile;

static hf_status init_kept(void *part, hf_context *context, hf_error *err)
{
    kept_profile *kept = part;
    return hf_aws_profile_read(&kept->profile, context, &kept->arena, err);
}

static void release_kept(void *part)
{
    hf_arena_release(&((kept_profile *)part)->arena);
}

hf_status hf_aws_profile_get(const hf_aws_profile **profile, hf_context *context, hf_error *err)
{
    static const hf_io_part part = {HF_IO_AWS, sizeof(kept_profile), init_kept, release_kept};
    kept_profile *kept;
    HF_TRY(hf_io_part_get((void **)&kept, context, &part, err));
    *profile = &kept->profile;
    return HF_OK;
}

bool hf_aws_region_is_valid(hf_bytes region)
{
    for (size_t i = 0; i < region.len; i++) {
        if (!isalnum(region.ptr[i]) && region.ptr[i] != '-')
            return false;
    }
    return region.len > 0 && region.len <= MAX_REGION_LENGTH;
}

hf_status hf_aws_region_check(const char *region, hf_error *err)
{
    if (hf_aws_region_is_valid(hf_bytes_of(region)))
        return HF_OK;
    return hf_fail(err, HF_EUSAGE, "\"%s\" is not the name of an AWS region",
                   hf_show(hf_bytes_of(region)).text);
}
