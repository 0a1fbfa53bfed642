#include "act/input.h"

#include <errno.h>
#include <iconv.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

enum { CHUNK = 1 << 16, SIGNATURE = 4 };

struct act_input {
    FILE *file;
    uint64_t position;
    bool started, ended, converting;
    iconv_t converter;
    size_t unit;    /* bytes to skip past something that cannot be decoded */
    size_t pending; /* bytes of raw that are yet to be delivered */
    char failure[128];
    char raw[CHUNK];
    char converted[4 * CHUNK];
};

/* How files begin. Without a byte order mark, '?' stands for the ASCII that packs and logs start
 * with. The first row that fits decides. */
static const struct signature {
    const char *bytes;
    size_t length;
    const char *encoding; /* NULL if it is not text */
    size_t unit;
} signatures[] = {
    {"\xFF\xFE\0\0", 4, "UTF-32LE", 4},
    {"\0\0\xFE\xFF", 4, "UTF-32BE", 4},
    {"\xFF\xFE", 2, "UTF-16LE", 2},
    {"\xFE\xFF", 2, "UTF-16BE", 2},
    {"?\0?\0", 4, "UTF-16LE", 2},
    {"\0?\0?", 4, "UTF-16BE", 2},
    {"PK\3\4", 4, NULL, 0},
    {"\x1F\x8B", 2, NULL, 0},
    {"7z\xBC\xAF", 4, NULL, 0},
    {"Rar!", 4, NULL, 0},
};

act_input *act_input_new(FILE *file)
{
    act_input *input = calloc(1, sizeof *input);
    if (input)
        input->file = file;
    return input;
}

void act_input_free(act_input *input)
{
    if (input && input->converting)
        iconv_close(input->converter);
    free(input);
}

/* fread() would wait for a pipe to fill the whole chunk. */
static ssize_t read_available(FILE *file, char *bytes, size_t size)
{
    int descriptor = fileno(file);
    if (descriptor < 0) {
        size_t count = fread(bytes, 1, size, file);
        return ferror(file) ? -1 : (ssize_t)count;
    }
    ssize_t count;
    do
        count = read(descriptor, bytes, size);
    while (count < 0 && errno == EINTR);
    return count;
}

static void fill(act_input *input)
{
    if (input->ended)
        return;
    ssize_t count =
        read_available(input->file, input->raw + input->pending, CHUNK - input->pending);
    if (count < 0)
        snprintf(input->failure, sizeof input->failure, "%s", strerror(errno));
    input->ended = count <= 0;
    if (count > 0) {
        input->pending += (size_t)count;
        input->position += (uint64_t)count;
    }
}

static void convert_from(act_input *input, const char *encoding, size_t unit)
{
    input->converter = iconv_open("UTF-8", encoding);
    input->converting = (intptr_t)input->converter != -1;
    input->unit = unit;
    if (!input->converting)
        snprintf(input->failure, sizeof input->failure,
                 "the encoding '%s' is not known here; save the file as UTF-8", encoding);
}

static bool fits(const struct signature *signature, act_text start)
{
    if (start.length < signature->length)
        return false;
    for (size_t i = 0; i < signature->length; i++) {
        char wanted = signature->bytes[i];
        if (wanted == '?' ? start.bytes[i] == '\0' : start.bytes[i] != wanted)
            return false;
    }
    return true;
}

/* Follows an XML declaration that names a legacy code page. One that names a UTF is ignored: it is
 * often left over from before the text was pasted, and the bytes have shown which it is. */
static void follow_declaration(act_input *input, act_text start)
{
    start = act_trim(start);
    if (!act_starts_with(start, "<?xml"))
        return;
    act_text declaration = act_slice(start, 0, act_find(start, "?>"));
    act_text rest = act_from(declaration, act_find(declaration, "encoding"));
    char head[64], name[32];
    snprintf(head, sizeof head, "%.*s", (int)act_head(rest, sizeof head - 1).length, rest.bytes);
    if (sscanf(head, "encoding = %*[\"']%31[-A-Za-z0-9_]", name) == 1 &&
        strncasecmp(name, "utf", 3) != 0)
        convert_from(input, name, 1);
}

static void detect_encoding(act_input *input)
{
    while (input->pending < SIGNATURE && !input->ended)
        fill(input);
    act_text start = {input->raw, input->pending};
    for (size_t i = 0; i < sizeof signatures / sizeof *signatures; i++) {
        if (!fits(&signatures[i], start))
            continue;
        if (signatures[i].encoding)
            convert_from(input, signatures[i].encoding, signatures[i].unit);
        else
            snprintf(input->failure, sizeof input->failure, "it is an archive; unpack it first");
        return;
    }
    follow_declaration(input, start);
}

/* A character that the chunk's end cuts in two stays pending. */
static act_text convert(act_input *input)
{
    char *from = input->raw, *to = input->converted;
    size_t room = sizeof input->converted;
    while (iconv(input->converter, &from, &input->pending, &to, &room) == (size_t)-1) {
        if (errno == E2BIG || room == 0 || (errno == EINVAL && !input->ended))
            break;
        size_t skipped = input->unit < input->pending ? input->unit : input->pending;
        from += skipped;
        input->pending -= skipped;
        *to++ = '\xFF';
        room--;
    }
    memmove(input->raw, from, input->pending);
    return (act_text){input->converted, (size_t)(to - input->converted)};
}

static act_text take_pending(act_input *input)
{
    if (input->failure[0])
        return (act_text){"", 0};
    if (input->converting)
        return convert(input);
    act_text chunk = {input->raw, input->pending};
    input->pending = 0;
    return chunk;
}

act_text act_input_read(act_input *input)
{
    act_text chunk = {"", 0};
    if (!input->started) {
        input->started = true;
        detect_encoding(input);
        chunk = take_pending(input);
        while (act_starts_with(chunk, ACT_BYTE_ORDER_MARK))
            chunk = act_from(chunk, strlen(ACT_BYTE_ORDER_MARK));
    }
    while (chunk.length == 0 && !input->failure[0] && (!input->ended || input->pending > 0)) {
        fill(input);
        chunk = take_pending(input);
    }
    return chunk;
}

const char *act_input_failure(const act_input *input)
{
    return input->failure[0] ? input->failure : NULL;
}

uint64_t act_input_position(const act_input *input)
{
    return input->position;
}
