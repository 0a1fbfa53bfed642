#include "cli/save.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { HEAD_SIZE = 4096 };

/* Reads the start of a file as a string, and returns its length. */
static size_t read_head(const char *path, char head[HEAD_SIZE])
{
    FILE *file = open_file(path);
    size_t length = file ? fread(head, 1, HEAD_SIZE - 1, file) : 0;
    head[length] = '\0';
    if (file)
        fclose(file);
    return length;
}

/* Every release has ended the first element with these attributes, which no editor writes back. */
static bool is_drawn_svg(const char *path)
{
    char head[HEAD_SIZE];
    read_head(path, head);
    return strstr(head, SVG_MARK) != NULL;
}

static bool is_drawn_png(const char *path)
{
    char head[HEAD_SIZE];
    return read_head(path, head) > PNG_MARK_AT + sizeof PNG_MARK &&
           memcmp(head + PNG_MARK_AT, PNG_MARK, sizeof PNG_MARK - 1) == 0;
}

#define NOT_DRAWN N_("it is not a picture that trigex drew, so it will not be replaced")

const file_kind svg_file = {"<?xml", is_drawn_svg, NOT_DRAWN};
const file_kind png_file = {"\x89PNG", is_drawn_png, NOT_DRAWN};

static bool is_of_kind(const char *path, const file_kind *kind)
{
    /* Blanks, the bytes of byte order marks, and with its NUL the other half of UTF-16. */
    static const char skipped[] = " \t\r\n\xEF\xBB\xBF\xFE\xFF";
    char head[HEAD_SIZE];
    size_t length = read_head(path, head), at = 0;
    while (at < length && memchr(skipped, head[at], sizeof skipped))
        at++;
    return strncmp(head + at, kind->opening, strlen(kind->opening)) == 0 &&
           (!kind->is_one || kind->is_one(path));
}

static bool fail_to_write(problem *why, int cause)
{
    return fail_with(why, "cannot write: %s", strerror(cause));
}

static bool has_folder(const char *path)
{
    char *folder = format_text("%.*s.", (int)folder_length(path), path);
    file_facts facts;
    bool exists = facts_of_path(folder, &facts);
    free(folder);
    return exists;
}

static bool may_replace(const char *path, const file_kind *kind, char *const *inputs,
                        size_t input_count, problem *why)
{
    file_facts old;
    if (!facts_of_path(path, &old))
        return has_folder(path) || fail_to_write(why, ENOENT);
    if (old.is_folder)
        return fail_to_write(why, EISDIR);

    bool is_input = are_same_file(path, "-");
    for (size_t i = 0; i < input_count; i++)
        is_input = is_input || are_same_file(path, inputs[i]);
    if (is_input)
        return fail_with(why, "it is being read, so it will not be replaced");
    return !old.is_regular || old.size == 0 || is_of_kind(path, kind) ||
           fail_with(why, "%s", kind->refusal);
}

bool may_save(const char *path, const file_kind *kind, char *const *inputs, size_t input_count,
              problem *why)
{
    if (!may_replace(path, kind, inputs, input_count, why))
        return false;
    outlive_closed_pipes();
    return true;
}

bool save_bytes(const char *path, const file_kind *kind, const void *bytes, size_t length,
                problem *why)
{
    if (!may_replace(path, kind, NULL, 0, why))
        return false;
    int cause = replace_bytes(path, bytes, length);
    return cause == 0 || fail_to_write(why, cause);
}
