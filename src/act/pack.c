#include "act/pack.h"

#include <expat.h>

enum { DEEPEST = 1000, LARGEST_MIB = 256 };

/* What an open element is to the reader. The first four equal their act_part. */
typedef enum role {
    FOLDER = ACT_FOLDER,
    TRIGGER = ACT_TRIGGER,
    ACTION = ACT_ACTION,
    COMPARISON = ACT_COMPARISON,
    CONTAINER,
    IGNORED
} role;

static const struct {
    const char *names;
    role role;
} roles[] = {
    {"Action", ACTION},
    {"ConditionSingle", COMPARISON},
    {"Trigger ExportedTrigger", TRIGGER},
    {"Folder ExportedFolder", FOLDER},
};

typedef struct reader {
    XML_Parser parser;
    const act_pack_visitor *visitor;
    act_pack_fault *fault;
    size_t skipped_lines; /* blank ones before the XML, which Expat never sees */
    bool has_root;
    size_t depth;
    struct {
        role role;
        bool loops;
    } open[DEEPEST];
} reader;

const char *act_attribute(const act_element *element, const char *name)
{
    for (const char **attribute = element->attributes; *attribute; attribute += 2) {
        if (strcmp(attribute[0], name) == 0)
            return attribute[1];
    }
    return "";
}

static bool attribute_is(const act_element *element, const char *name, const char *value)
{
    return act_is_nocase(act_trim(act_text_of(act_attribute(element, name))), value);
}

bool act_attribute_is_true(const act_element *element, const char *name)
{
    return attribute_is(element, name, "true");
}

static bool ends_line(act_text text, size_t at)
{
    bool before_line_feed = at + 1 < text.length && text.bytes[at + 1] == '\n';
    return text.bytes[at] == '\n' || (text.bytes[at] == '\r' && !before_line_feed);
}

/* Expat knows only where the tag starts, but it lists attributes in the order of their quotes. */
size_t act_attribute_line(const act_element *element, const char *name)
{
    const char **attribute = element->attributes;
    size_t line = element->line;
    char quote = '\0';
    for (size_t at = 0; at < element->tag.length && *attribute; at++) {
        char c = element->tag.bytes[at];
        line += ends_line(element->tag, at);
        if (quote && c == quote) {
            quote = '\0';
            attribute += 2;
        } else if (!quote && (c == '"' || c == '\'')) {
            if (strcmp(*attribute, name) == 0)
                return line;
            quote = c;
        }
    }
    return element->line;
}

const char *act_action_type(const act_element *action)
{
    const char *type = act_attribute(action, "ActionType");
    return *type ? type : "SystemBeep";
}

static size_t current_line(const reader *r)
{
    return r->skipped_lines + XML_GetCurrentLineNumber(r->parser);
}

/* The input from where the parser stands. */
static act_text current_text(const reader *r)
{
    int offset = 0, size = 0;
    const char *context = XML_GetInputContext(r->parser, &offset, &size);
    return context ? (act_text){context + offset, (size_t)(size - offset)} : act_text_of("");
}

static void set_fault(reader *r, const char *message, const char *detail)
{
    if (r->fault->message[0])
        return;
    r->fault->line = current_line(r);
    snprintf(r->fault->message, sizeof r->fault->message, "%s%.*s", message,
             ACT_QUOTE(act_text_of(detail)));
}

static void stop(reader *r, const char *message, const char *detail)
{
    set_fault(r, message, detail);
    XML_StopParser(r->parser, XML_FALSE);
}

static role role_of(const reader *r, const char *name, const act_element *element)
{
    if (r->depth == 0)
        return CONTAINER;
    if (r->open[r->depth - 1].role == IGNORED)
        return IGNORED;
    if (act_in_list("LoopCondition LoopActions", name) && !r->open[r->depth - 1].loops)
        return IGNORED;
    role found = CONTAINER;
    for (size_t i = 0; i < sizeof roles / sizeof *roles && found == CONTAINER; i++) {
        if (act_in_list(roles[i].names, name))
            found = roles[i].role;
    }
    /* In old exports, a Condition is itself a comparison. */
    if (strcmp(name, "Condition") == 0 &&
        (*act_attribute(element, "ExpressionL") || *act_attribute(element, "ExpressionR")))
        found = COMPARISON;
    if (found != FOLDER && found != TRIGGER && attribute_is(element, "Enabled", "false"))
        return IGNORED;
    return found;
}

static void XMLCALL start_element(void *user, const char *name, const char **attributes)
{
    reader *r = user;
    if (r->depth == 0 && strcmp(name, "TriggernometryExport") != 0)
        stop(r, "not a Triggernometry export: the outermost element is ", name);
    if (r->depth == DEEPEST)
        stop(r, "elements are nested more than 1000 deep", "");
    if (r->fault->message[0])
        return;

    act_element element = {.attributes = attributes};
    role found = role_of(r, name, &element);
    r->open[r->depth].role = found;
    r->open[r->depth].loops = found == ACTION && strcmp(act_action_type(&element), "Loop") == 0;
    r->depth++;
    r->has_root = true;
    if (found >= CONTAINER)
        return;
    element.part = (act_part)found;
    element.line = current_line(r);
    element.tag = act_head(current_text(r), (size_t)XML_GetCurrentByteCount(r->parser));
    r->visitor->enter(r->visitor->user, &element);
}

static void close_element(reader *r)
{
    role closed = r->open[--r->depth].role;
    if (closed < CONTAINER)
        r->visitor->leave(r->visitor->user, (act_part)closed);
}

static void XMLCALL end_element(void *user, const char *name)
{
    reader *r = user;
    (void)name;
    if (!r->fault->message[0])
        close_element(r);
}

/* No export has entities, and they can name other files or swell to gigabytes. */
static void XMLCALL refuse_entity(void *user, const char *name, int is_parameter, const char *value,
                                  int length, const char *base, const char *system_id,
                                  const char *public_id, const char *notation)
{
    (void)is_parameter, (void)value, (void)length, (void)base;
    (void)system_id, (void)public_id, (void)notation;
    stop(user, "an export may not declare XML entities, as this does: ", name);
}

static void explain_xml_error(reader *r, bool at_end)
{
    enum XML_Error error = XML_GetErrorCode(r->parser);
    act_text here = current_text(r);
    if (at_end && r->depth > 0)
        set_fault(r, "the file ends before the export does; was all of it copied?", "");
    else if (here.length > 0 && act_valid_utf8(here) == 0)
        set_fault(r, "the text is not valid UTF-8 or UTF-16; save the file as UTF-8", "");
    else if (r->has_root && r->depth == 0)
        set_fault(r, "there is more text after the end of the export", "");
    else if (XML_GetCurrentByteIndex(r->parser) < 4 && error != XML_ERROR_NO_ELEMENTS)
        set_fault(r, "not a Triggernometry export: it does not start with XML", "");
    else if (error == XML_ERROR_INVALID_TOKEN)
        set_fault(r, "malformed XML: ", "a character is out of place, such as a bare &, < or \"");
    else
        set_fault(r, "malformed XML: ", XML_ErrorString(error));
}

/* Pasted exports often have blank lines before the declaration, which XML forbids. */
static act_text read_first_chunk(reader *r, act_input *input)
{
    for (;;) {
        act_text chunk = act_input_read(input);
        size_t blanks = (size_t)(act_trim(chunk).bytes - chunk.bytes);
        for (size_t at = 0; at < blanks; at++)
            r->skipped_lines += ends_line(chunk, at);
        if (blanks < chunk.length || chunk.length == 0)
            return act_from(chunk, blanks);
    }
}

static act_pack_status parse(reader *r, act_input *input)
{
    act_text chunk = read_first_chunk(r, input);
    if (chunk.length == 0 && !act_input_failure(input)) {
        set_fault(r, "the file is empty", "");
        return ACT_PACK_MALFORMED;
    }
    for (;; chunk = act_input_read(input)) {
        bool at_end = chunk.length == 0;
        if (act_input_failure(input)) {
            set_fault(r, act_input_failure(input), "");
            return ACT_PACK_UNREADABLE;
        }
        if (act_input_position(input) > (uint64_t)LARGEST_MIB << 20) {
            set_fault(r, "the file is past the limit of 256 MiB for a pack", "");
            return ACT_PACK_UNREADABLE;
        }
        if (XML_Parse(r->parser, chunk.bytes, (int)chunk.length, at_end) != XML_STATUS_OK) {
            explain_xml_error(r, at_end);
            bool no_memory = XML_GetErrorCode(r->parser) == XML_ERROR_NO_MEMORY;
            return no_memory ? ACT_PACK_UNREADABLE : ACT_PACK_MALFORMED;
        }
        if (at_end)
            return ACT_PACK_READ;
    }
}

act_pack_status act_read_pack(FILE *file, const act_pack_visitor *visitor, act_pack_fault *fault)
{
    *fault = (act_pack_fault){0};
    act_pack_status status = ACT_PACK_UNREADABLE;
    act_input *input = act_input_new(file);
    reader r = {.parser = XML_ParserCreate("UTF-8"), .visitor = visitor, .fault = fault};
    if (input && r.parser) {
        XML_SetUserData(r.parser, &r);
        XML_SetElementHandler(r.parser, start_element, end_element);
        XML_SetEntityDeclHandler(r.parser, refuse_entity);
        status = parse(&r, input);
    } else {
        snprintf(fault->message, sizeof fault->message, "out of memory");
    }
    while (r.depth > 0)
        close_element(&r);
    XML_ParserFree(r.parser);
    act_input_free(input);
    return status;
}
