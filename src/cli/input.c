#include "cli/input.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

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
static void add_pack(pack_list *list, const char *path, tx_pack *pack)
{
    list->packs = must_have(realloc(list->packs, (list->files.count + 1) * sizeof(tx_pack *)));
    list->packs[list->files.count] = pack;
    text_list_add(&list->files, path);
}

/* The library notes a repository that is left out. This adds the cause if its file is there. */
static void add_repository(pack_list *list, const char *configuration,
                           const tx_repository *repository)
{
    char *path = format_text("%.*s%s/%s", (int)folder_length(configuration), configuration,
                             TX_REPOSITORY_FOLDER, repository->file);
    tx_error error;
    file_facts facts;
    tx_pack *pack = read_pack_as(NULL, repository, path, &error);
    if (pack)
        add_pack(list, path, pack);
    else if (facts_of_path(path, &facts))
        complain("%s: %s", path, error.message);
    free(path);
}

bool pack_list_read(pack_list *list, const tx_engine *engine, const char *path, tx_error *error)
{
    tx_pack *pack = read_pack_file(engine, path, error);
    add_pack(list, path, pack);
    for (size_t i = 0; pack && tx_pack_repository(pack, i); i++)
        add_repository(list, path, tx_pack_repository(pack, i));
    return pack != NULL;
}

void pack_list_free(pack_list *list)
{
    for (size_t i = 0; i < list->files.count; i++)
        tx_pack_free(list->packs[i]);
    free(list->packs);
    text_list_free(&list->files);
}

/* ---- Text files ---- */

text_file text_file_open(const char *path)
{
    tx_allocator allocator = tx_libc_allocator();
    FILE *stream = open_input(path);
    return (text_file){stream, tx_decoder_of(&allocator), stream ? 0 : errno};
}

void text_file_close(text_file *file)
{
    close_input(file->stream);
    tx_decoder_free(&file->decoder);
}

static void read_more(text_file *file)
{
    char bytes[1 << 16];
    tx_error error;
    fflush(stdout);
    ptrdiff_t count = read_some(file->stream, bytes, sizeof bytes);
    if (count < 0)
        file->error = errno;
    else if (!tx_decode(&file->decoder, bytes, (size_t)count, &error))
        file->error = error.code == TX_ERROR_MEMORY ? ENOMEM : EILSEQ;
}

bool text_file_line(text_file *file, text_line *line)
{
    for (; !file->error; read_more(file)) {
        tx_str text = {0};
        tx_line_status status = tx_take_line(&file->decoder, &text);
        *line = (text_line){status == TX_LINE_TAKEN ? (char *)text.data : NULL, text.length,
                            file->decoder.line_number};
        if (status != TX_LINE_NONE || file->decoder.at_end)
            return status != TX_LINE_NONE;
    }
    return false;
}
