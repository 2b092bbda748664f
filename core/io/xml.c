#include "core/io/xml.h"

#include <expat.h>
#include <limits.h>
#include <stdio.h>

#include "core/io/charset.h"

#define MAX_CHARSET_NAME 64

typedef struct {
    XML_Parser parser;
    hf_buffer path, text;
    hf_xml_visitor *open, *close;
    void *owner;
    hf_status status;
    hf_error *err;
    char charset[MAX_CHARSET_NAME]; /* one that the document declares, and expat lacks */
} xml_walk;

static const char *without_prefix(const char *name)
{
    const char *colon = strchr(name, ':');
    return colon ? colon + 1 : name;
}

static void visit(xml_walk *walk, hf_xml_visitor *visitor, hf_xml_element element)
{
    element.path = hf_buffer_text(&walk->path);
    if (walk->status < 0 || !visitor)
        return;
    walk->status = walk->path.failed || walk->text.failed
                       ? hf_fail_memory(walk->err)
                       : visitor(&element, walk->owner, walk->err);
    if (walk->status < 0)
        XML_StopParser(walk->parser, XML_FALSE);
}

static void open_element(void *argument, const char *name, const char **attributes)
{
    xml_walk *walk = argument;
    hf_buffer_printf(&walk->path, "/%s", without_prefix(name));
    walk->text.len = 0;
    visit(walk, walk->open, (hf_xml_element){.attributes = attributes});
}

static void add_text(void *argument, const char *text, int length)
{
    xml_walk *walk = argument;
    hf_buffer_append(&walk->text, hf_bytes_at(text, (size_t)length));
}

static void close_element(void *argument, const char *name)
{
    xml_walk *walk = argument;
    visit(walk, walk->close, (hf_xml_element){.text = hf_buffer_text(&walk->text)});
    if (walk->status >= 0)
        walk->path.len -= strlen(without_prefix(name)) + 1;
    walk->text.len = 0;
}

static int note_charset(void *argument, const char *name, XML_Encoding *unused)
{
    (void)unused;
    xml_walk *walk = argument;
    snprintf(walk->charset, sizeof walk->charset, "%s", name);
    return XML_STATUS_ERROR;
}

/* Without this, what the entity holds would be left out in silence. */
static int refuse_entity(XML_Parser parser, const char *context, const char *base,
                         const char *system_id, const char *public_id)
{
    (void)parser, (void)context, (void)base, (void)system_id, (void)public_id;
    return XML_STATUS_ERROR;
}

static hf_status fail_parse(XML_Parser parser, hf_error *err)
{
    enum XML_Error code = XML_GetErrorCode(parser);
    if (code == XML_ERROR_NO_MEMORY)
        return hf_fail_memory(err);
    hf_error_set(err, HF_EDATA, NULL, -1, "bad XML: %s", XML_ErrorString(code));
    if (code == XML_ERROR_EXTERNAL_ENTITY_HANDLING)
        hf_error_advise(err, "take in the other file with xi:include");
#if XML_MAJOR_VERSION > 2 || XML_MINOR_VERSION >= 9 /* which deprecates the other */
    err->line = (int64_t)XML_GetCurrentLineNumber64(parser);
#else
    err->line = (int64_t)XML_GetCurrentLineNumber(parser);
#endif
    return HF_EDATA;
}

/* The charset, unless it is NULL, overrides the one that the document declares. */
static hf_status parse(xml_walk *walk, hf_bytes document, const char *charset)
{
    XML_Parser parser = walk->parser = XML_ParserCreate(charset);
    if (!parser)
        return hf_fail_memory(walk->err);
    walk->status = HF_OK;
    XML_SetUserData(parser, walk);
    XML_SetElementHandler(parser, open_element, close_element);
    XML_SetCharacterDataHandler(parser, add_text);
    XML_SetUnknownEncodingHandler(parser, note_charset, walk);
    XML_SetExternalEntityRefHandler(parser, refuse_entity);
    enum XML_Status parsed =
        XML_Parse(parser, (const char *)document.ptr, (int)HF_MIN(document.len, INT_MAX), XML_TRUE);
    if (parsed != XML_STATUS_OK && walk->status >= 0)
        walk->status = fail_parse(parser, walk->err);
    XML_ParserFree(parser);
    return walk->status;
}

hf_status hf_xml_walk(hf_bytes document, hf_xml_visitor *open, hf_xml_visitor *close, void *owner,
                      hf_error *err)
{
    xml_walk walk = {.open = open, .close = close, .owner = owner, .err = err};
    hf_buffer converted = {0};
    hf_status status = parse(&walk, document, NULL);
    if (*walk.charset) {
        status = hf_text_to_utf8(&converted, document, walk.charset, err);
        if (status == HF_OK)
            status = parse(&walk, hf_buffer_bytes(&converted), "UTF-8");
    }
    hf_buffer_release(&converted);
    hf_buffer_release(&walk.path);
    hf_buffer_release(&walk.text);
    return status;
}

const char *hf_xml_attribute(const hf_xml_element *element, const char *name)
{
    for (const char *const *pair = element->attributes; *pair; pair += 2) {
        if (strcmp(without_prefix(pair[0]), name) == 0)
            return pair[1];
    }
    return NULL;
}
