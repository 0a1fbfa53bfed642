#include "cli/pack_file.h"

#include <errno.h>
#include <stdlib.h>

#include "base/decode.h"
#include "cli/system/system.h"

/* It stops soon after the limit, which the library then names. Returns NULL and sets errno on
 * failure. */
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

tx_pack *read_pack_file(const tx_engine *engine, const char *path, tx_error *error)
{
    FILE *file = strcmp(path, "-") == 0 ? stdin : open_file(path);
    size_t length = 0;
    char *bytes = file ? read_bytes(file, &length) : NULL;
    tx_pack *pack = NULL;
    if (bytes)
        pack = tx_pack_read(engine, bytes, length, system_code_page, NULL, error);
    else
        tx_set_error(error, TX_ERROR_HOST, "%s", strerror(errno));
    free(bytes);
    if (file && file != stdin)
        fclose(file);
    return pack;
}
