#include "cli/saved_test.h"

#include <stdlib.h>
#include <string.h>

#include "cli/save.h"
#include "cli/words.h"

static bool is_unedited_test(const char *path)
{
    size_t length;
    char *bytes = read_file_bytes(path, &length, NULL);
    bool is_unedited = bytes && tx_test_is_unedited(bytes, length);
    free(bytes);
    return is_unedited;
}

static const file_kind test_file = {
    "#", is_unedited_test,
    N_("it is not a test just as trigex made it, so it will not be replaced")};

/* The whole path of the folder that a file is in, ending in a slash. NULL if there is none. */
static char *whole_folder_of(const char *path)
{
    char *folder = format_text("%.*s.", (int)folder_length(path), path),
         *whole = whole_path(folder);
    char *ended =
        whole ? format_text("%s%s", whole, whole[strlen(whole) - 1] == '/' ? "" : "/") : NULL;
    free(whole);
    free(folder);
    return ended;
}

/* Whether the way down from the first `common` bytes of a whole path names someone's home. */
static bool passes_a_home(const char *path, size_t common)
{
    char *home = home_folder(), *whole = home ? whole_path(home) : NULL;
    size_t length = whole ? strlen(whole) : 0;
    bool passes = length > common && strncmp(path, whole, length) == 0 && path[length] == '/';
    free(whole);
    free(home);
    const char *from = path + (common > sizeof "/users" ? common - sizeof "/users" : 0);
    return passes || mentions(from, "/users/") || mentions(from, "/home/");
}

/* The way from the test to a pack. NULL if there is none, or if it would give a user's name away.
 */
static char *way_to_pack(const char *test, const char *pack)
{
    char *from = whole_folder_of(test), *to = whole_folder_of(pack), *way = NULL;
    size_t common = 0;
    for (size_t i = 0; from && to && from[i] && from[i] == to[i]; i++)
        common = from[i] == '/' ? i + 1 : common;
    if (common > 0 && strcmp(pack, "-") != 0 && !passes_a_home(to, common)) {
        text_buffer text = {0};
        for (const char *slash = from + common; (slash = strchr(slash, '/')); slash++)
            append(&text, "../");
        append(&text, "%s%s", to + common, pack + folder_length(pack));
        way = text.data;
    }
    free(from);
    free(to);
    return way;
}

int start_saved_test(tx_test_maker *maker, const char *path, const pack_list *list)
{
    problem why;
    if (!may_save(path, &test_file, list->files.items, list->files.count, &why))
        return complain("%s: %s", path, why.message);
    bool has_configuration = false;
    for (size_t i = 0; i < list->files.count; i++) {
        const char *pack = list->files.items[i];
        bool is_repository = has_configuration && strstr(pack, TX_REPOSITORY_FOLDER);
        has_configuration = is_repository || tx_pack_repository(list->packs[i], 0);
        char *way = is_repository ? NULL : way_to_pack(path, pack);
        if (!way && !is_repository)
            return complain("%s: a test that is to be published cannot name this pack from there; "
                            "save the test near the pack",
                            pack);
        must_succeed(tx_test_maker_add_pack(maker, list->packs[i], way, NULL));
        free(way);
    }
    return STATUS_OK;
}

int finish_saved_test(tx_test_maker *maker, const char *path)
{
    tx_error error;
    problem why;
    fflush(stdout);
    const char *text = tx_test_maker_write(maker, &error);
    if (!text) {
        diagnostic_print(
            stderr, &(diagnostic){.place = path, .message = error.message, .hint = error.hint});
        return STATUS_TROUBLE;
    }
    return save_bytes(path, &test_file, text, strlen(text), &why)
               ? STATUS_OK
               : complain("%s: %s", path, why.message);
}
