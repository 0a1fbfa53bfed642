/* A pack's file with new values for some attributes, and every other byte as it was. */
#include "base/builder.h"
#include "base/sort.h"
#include "pack/model.h"

/* The bytes of the file that an edit replaces. A new attribute follows its part's last. */
typedef struct splice {
    const tx_attribute_edit *edit;
    size_t start, end;
    bool is_new;
} splice;

static bool is_part_of(const tx_pack *pack, const tx_part *part)
{
    while (part && part->parent)
        part = part->parent;
    const tx_part *top = pack->root;
    while (top && top != part)
        top = top->next;
    return top != NULL;
}

static splice splice_for(const tx_attribute_edit *edit)
{
    size_t end = 0;
    const tx_attribute *each;
    for (size_t i = 0; (each = tx_part_attribute(edit->part, i)); i++) {
        if (strcmp(each->name, edit->name) == 0)
            return (splice){edit, each->start, each->end, false};
        end = each->end + 1;
    }
    return (splice){edit, end, end, true};
}

static int by_place(void *unused, const void *a, const void *b)
{
    (void)unused;
    const splice *left = a, *right = b;
    if (left->start != right->start)
        return left->start < right->start ? -1 : 1;
    int by_name = strcmp(left->edit->name, right->edit->name);
    return by_name ? by_name : (left->edit > right->edit) - (left->edit < right->edit);
}

/* Escapes as .NET does. A reader would turn a bare tab or line break into a space. */
static void add_escaped(tx_builder *out, const char *value, char quote)
{
    static const char special[] = "&<>\"'\t\r\n";
    static const char *const escapes[] = {"&amp;",  "&lt;",  "&gt;",  "&quot;",
                                          "&apos;", "&#x9;", "&#xD;", "&#xA;"};
    for (; *value; value++) {
        const char *found = strchr(special, *value);
        if (found && (*value != '\'' || quote == '\''))
            tx_add_string(out, escapes[found - special]);
        else
            tx_add_char(out, *value);
    }
}

static void add_splice(tx_builder *out, tx_str text, const splice *change)
{
    if (!change->is_new) {
        add_escaped(out, change->edit->value, text.data[change->end]);
        return;
    }
    tx_add_char(out, ' ');
    tx_add_string(out, change->edit->name);
    tx_add_string(out, "=\"");
    add_escaped(out, change->edit->value, '"');
    tx_add_char(out, '"');
}

/* The text is no longer in whatever encoding the file's declaration names. Copies the file up to
 * the end of that name, with utf-8 in its place, and returns how far that is. */
static size_t add_declaration(tx_builder *out, tx_str text)
{
    tx_str rest = tx_trim_start(text), before, name;
    rest = tx_take_until(&rest, '>');
    if (!tx_str_starts(rest, TX_STR("<?xml")) || !strchr(" \t\r\n", rest.data[5]) ||
        !tx_str_cut(rest, TX_STR("encoding"), &before, &name))
        return 0;
    size_t start = (size_t)(name.data - text.data) + strcspn(name.data, "\"'") + 1;
    tx_add(out, tx_str_slice(text, 0, start));
    tx_add_string(out, "utf-8");
    return start + strcspn(text.data + start, "\"'");
}

/* Of several edits to one attribute, the last holds. */
static void add_edited(tx_builder *out, tx_str text, splice *splices, size_t count)
{
    size_t done = add_declaration(out, text);
    tx_sort(splices, count, sizeof *splices, by_place, NULL);
    for (size_t i = 0; i < count; i++) {
        if (i + 1 < count && splices[i].start == splices[i + 1].start &&
            strcmp(splices[i].edit->name, splices[i + 1].edit->name) == 0)
            continue;
        tx_add(out, tx_str_slice(text, done, splices[i].start));
        add_splice(out, text, &splices[i]);
        done = splices[i].end;
    }
    tx_add(out, tx_str_from(text, done));
}

tx_status tx_pack_edit(const tx_pack *pack, const tx_attribute_edit *edits, size_t count,
                       tx_text_fn *write, void *user, tx_error *error)
{
    for (size_t i = 0; i < count; i++)
        if (!is_part_of(pack, edits[i].part) || !tx_part_attribute(edits[i].part, 0))
            return tx_fail_status(error, TX_ERROR_USAGE, "the pack has no place for '%.*s'",
                                  TX_QUOTE(tx_str_of(edits[i].name)));
    tx_arena arena;
    tx_arena_init(&arena, &pack->arena.allocator, NULL, 0);
    splice *splices = tx_arena_array(&arena, count + 1, sizeof *splices);
    tx_builder out = tx_builder_in(&arena, SIZE_MAX);
    for (size_t i = 0; splices && i < count; i++)
        splices[i] = splice_for(&edits[i]);
    if (splices)
        add_edited(&out, pack->text, splices, count);
    tx_str text = tx_builder_finish(&out);
    bool ok = splices && out.status == TX_OK;
    if (ok)
        write(user, text.data, text.length);
    tx_arena_free(&arena);
    return ok ? TX_OK : tx_memory_status(error);
}
