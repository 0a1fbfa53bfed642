#include "cli/input.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

FILE *open_input(const char *path)
{
    return strcmp(path, "-") == 0 ? stdin : open_file(path);
}

void close_input(FILE *stream)
{
    if (stream && stream != stdin)
        fclose(stream);
}

/* ---- Packs ---- */

/* Reads a whole file, but stops soon after TX_FILE_LIMIT. Returns NULL and sets errno on failure.
 */
static char *read_bytes(FILE *file, size_t *length)
{
    char *bytes = NULL;
    for (size_t capacity = 0; *length <= TX_FILE_LIMIT;) {
        if (*length == capacity) {
            capacity =
                capacity < TX_FILE_LIMIT ? 2 * capacity + (capacity ? 0 : 1 << 16) : capacity + 1;
            bytes = must_have(realloc(bytes, capacity));
        }
        ptrdiff_t count = read_some(file, bytes + *length, capacity - *length);
        if (count == 0)
            break;
        if (count < 0) {
            free(bytes);
            return NULL;
        }
        *length += (size_t)count;
    }
    return bytes;
}

char *read_file_bytes(const char *path, size_t *length, tx_error *error)
{
    FILE *file = open_input(path);
    *length = 0;
    char *bytes = file ? read_bytes(file, length) : NULL;
    if (!bytes)
        tx_set_error(error, TX_ERROR_HOST, "%s", strerror(errno));
    close_input(file);
    if (tx_check_file_size(*length, error))
        return bytes;
    free(bytes);
    return NULL;
}

size_t folder_length(const char *path)
{
    size_t length = strlen(path);
    while (length > 0 && !strchr("/\\", path[length - 1]))
        length--;
    return length;
}

/* Either the engine or the repository is NULL. */
static tx_pack *read_pack_as(const tx_engine *engine, const tx_repository *repository,
                             const char *path, tx_error *error)
{
    size_t length;
    char *bytes = read_file_bytes(path, &length, error);
    tx_pack *pack = NULL;
    if (bytes && repository)
        pack = tx_pack_read_repository(repository, bytes, length, system_code_page, NULL, error);
    else if (bytes)
        pack = tx_pack_read(engine, bytes, length, system_code_page, NULL, error);
    free(bytes);
    return pack;
}

tx_pack *read_pack_file(const tx_engine *engine, const char *path, tx_error *error)
{
    return read_pack_as(engine, NULL, path, error);
}

/* Takes the pack. */
static void add_pack(path_list *paths, tx_pack ***packs, const char *path, tx_pack *pack)
{
    *packs = must_have(realloc(*packs, (paths->count + 1) * sizeof(tx_pack *)));
    (*packs)[paths->count] = pack;
    path_list_add(paths, path);
}

/* The library notes a repository that is left out. This adds the cause if its file is there. */
static void add_repository(path_list *paths, tx_pack ***packs, const char *configuration,
                           const tx_repository *repository)
{
    size_t folder = folder_length(configuration);
    char *path = format_text("%.*s%s/%s", (int)folder, configuration, TX_REPOSITORY_FOLDER,
                             repository->file);
    tx_error error;
    file_facts facts;
    tx_pack *pack = read_pack_as(NULL, repository, path, &error);
    if (pack)
        add_pack(paths, packs, path, pack);
    else if (facts_of_path(path, &facts))
        complain("%s: %s", path, error.message);
    free(path);
}

void add_repositories(path_list *paths, tx_pack ***packs)
{
    path_list given = *paths;
    tx_pack **read = *packs;
    *paths = (path_list){0};
    *packs = NULL;
    for (size_t i = 0; i < given.count; i++) {
        add_pack(paths, packs, given.paths[i], read[i]);
        for (size_t n = 0; read[i] && tx_pack_repository(read[i], n); n++)
            add_repository(paths, packs, given.paths[i], tx_pack_repository(read[i], n));
    }
    path_list_free(&given);
    free(read);
}

/* ---- Logs ---- */

static char *newest_log_among(const path_list *files)
{
    const char *newest = NULL;
    double latest = 0;
    for (size_t i = 0; i < files->count; i++) {
        const char *path = files->paths[i], *ending = strrchr(path, '.');
        file_facts facts;
        if (ending && strcasecmp(ending, ".log") == 0 && facts_of_path(path, &facts) &&
            facts.modified >= latest) {
            newest = path;
            latest = facts.modified;
        }
    }
    return newest ? must_have(strdup(newest)) : NULL;
}

char *newest_log(problem *why)
{
    char *folder = environment_text("TRIGEX_LOG_FOLDER");
    folder = folder ? folder : act_log_folder();
    if (!folder) {
        fail_with(why, "ACT's folder of logs is unknown; set TRIGEX_LOG_FOLDER to it");
        return NULL;
    }

    char *start = format_text("%s%cNetwork_", folder, PATH_SEPARATOR);
    path_list files = {0};
    add_paths_starting(&files, start);
    char *newest = newest_log_among(&files);
    if (!newest)
        fail_with(why, "there is no Network_*.log in %s; set TRIGEX_LOG_FOLDER to ACT's folder",
                  folder);
    path_list_free(&files);
    free(start);
    free(folder);
    return newest;
}

/* ---- Text files ---- */

struct text_file {
    FILE *stream;
    tx_decoder decoder;
    bool has_failed;
};

text_file *text_file_open(const char *path)
{
    FILE *stream = open_input(path);
    if (!stream)
        return NULL;
    text_file *file = must_have(malloc(sizeof *file));
    tx_allocator allocator = tx_libc_allocator();
    *file = (text_file){.stream = stream, .decoder = tx_decoder_of(&allocator)};
    return file;
}

void text_file_close(text_file *file)
{
    if (!file)
        return;
    close_input(file->stream);
    tx_decoder_free(&file->decoder);
    free(file);
}

static bool read_more(text_file *file)
{
    char bytes[1 << 16];
    tx_error error;
    ptrdiff_t count = read_some(file->stream, bytes, sizeof bytes);
    file->has_failed = count < 0 || !tx_decode(&file->decoder, bytes, (size_t)count, &error);
    if (file->has_failed && count >= 0)
        errno = error.code == TX_ERROR_MEMORY ? ENOMEM : EILSEQ;
    return !file->has_failed;
}

read_status text_file_line(text_file *file, text_line *line)
{
    while (!file->has_failed) {
        tx_str text = {0};
        tx_line_status status = tx_take_line(&file->decoder, &text);
        *line = (text_line){(char *)text.data, text.length, file->decoder.line_number};
        if (status != TX_LINE_NONE)
            return status == TX_LINE_TAKEN ? READ_OK : READ_TOO_LONG;
        if (file->decoder.at_end)
            return READ_END;
        read_more(file);
    }
    return READ_FAILED;
}
