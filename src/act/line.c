#include "act/line.h"

#include <endian.h>
#include <stdio.h>

static const char *const type_names[256] = {
    [0] = "ChatLog",
    [1] = "Territory",
    [2] = "ChangePrimaryPlayer",
    [3] = "AddCombatant",
    [4] = "RemoveCombatant",
    [11] = "PartyList",
    [12] = "PlayerStats",
    [20] = "StartsCasting",
    [21] = "ActionEffect",
    [22] = "AOEActionEffect",
    [23] = "CancelAction",
    [24] = "DoTHoT",
    [25] = "Death",
    [26] = "StatusAdd",
    [27] = "TargetIcon",
    [28] = "WaymarkMarker",
    [29] = "SignMarker",
    [30] = "StatusRemove",
    [31] = "Gauge",
    [32] = "World",
    [33] = "Director",
    [34] = "NameToggle",
    [35] = "Tether",
    [36] = "LimitBreak",
    [37] = "EffectResult",
    [38] = "StatusList",
    [39] = "UpdateHp",
    [40] = "ChangeMap",
    [41] = "SystemLogMessage",
    [42] = "StatusList3",
    [249] = "Settings",
    [250] = "Process",
    [251] = "Debug",
    [252] = "PacketDump",
    [253] = "Version",
    [254] = "Error",
};

enum { LONGEST_TYPE = 9 };

#define EACH_BYTE(value) (UINT64_C(0x0101010101010101) * (value))
enum { BLOCK = 64 };

/* A bit for each bar in a block, the first byte's lowest. Also ORs all its bytes into *seen. */
static uint64_t find_bars(const unsigned char block[BLOCK], uint64_t *seen)
{
    uint64_t bars = 0;
    for (size_t at = 0; at < BLOCK; at += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, block + at, sizeof word);
        word = le64toh(word);
        *seen |= word;
        word ^= EACH_BYTE('|');
        uint64_t zeros = ~(((word & EACH_BYTE(0x7F)) + EACH_BYTE(0x7F)) | word) & EACH_BYTE(0x80);
        bars |= (zeros * UINT64_C(0x0002040810204081) >> 56) << at; /* gathers the top bits */
    }
    return bars;
}

/* Fields are a few bytes long, so testing byte by byte would take a quarter of a replay's time.
 * Returns whether the line is all ASCII. */
static bool find_fields(act_line *line)
{
    const unsigned char *bytes = (const unsigned char *)line->raw.bytes;
    size_t count = 1, length = line->raw.length;
    uint64_t seen = 0;
    unsigned char last[BLOCK] = {0};
    memcpy(last, bytes + length - length % BLOCK, length % BLOCK);
    for (size_t at = 0; at < length; at += BLOCK) {
        uint64_t bars = find_bars(at + BLOCK <= length ? bytes + at : last, &seen);
        for (; bars && count < ACT_MOST_FIELDS; bars &= bars - 1)
            line->starts[count++] = (uint32_t)at + (uint32_t)__builtin_ctzll(bars) + 1;
    }
    line->starts[0] = 0;
    line->starts[count] = (uint32_t)length + 1;
    line->count = count;
    return (seen & EACH_BYTE(0x80)) == 0;
}

static bool is_hash(act_text text)
{
    if (text.length != 16 && text.length != 32)
        return false;
    unsigned hex = 1;
    for (size_t i = 0; i < text.length; i++) {
        unsigned c = (unsigned char)text.bytes[i];
        hex &= (unsigned)(c - '0' < 10) | (unsigned)((c | 0x20) - 'a' < 6);
    }
    return hex;
}

/* A line whose hash was removed ends in a bar, or with its last field. */
static void drop_hash(act_line *line)
{
    act_text last = act_field(line, line->count - 1);
    size_t start = last.length;
    while (start > 0 && last.bytes[start - 1] != '|')
        start--;
    act_text tail = act_trim(act_from(last, start));
    line->has_hash = line->count > 2 && is_hash(tail);
    if (line->count <= 2 || (!line->has_hash && tail.length > 0))
        return;
    if (start == 0)
        line->count--;
    else
        line->starts[line->count] = line->starts[line->count - 1] + (uint32_t)start;
}

static bool read_type(act_text text, unsigned *type)
{
    *type = 0;
    for (size_t i = 0; i < text.length; i++) {
        if (!act_is_digit(text.bytes[i]))
            return false;
        *type = *type * 10 + (unsigned)(text.bytes[i] - '0');
    }
    return text.length > 0 && text.length <= LONGEST_TYPE;
}

bool act_split_line(act_text raw, act_line *line, char problem[ACT_PROBLEM_SIZE])
{
    line->raw = raw;
    line->is_cut_off = false;
    size_t valid = find_fields(line) ? raw.length : act_valid_utf8(raw);
    if (valid < raw.length) {
        snprintf(problem, ACT_PROBLEM_SIZE, "byte %zu is not valid UTF-8; save the log as UTF-8",
                 valid + 1);
        return false;
    }
    if (line->count < 2 || !read_type(act_field(line, 0), &line->type)) {
        bool parsed = raw.length > 13 && raw.bytes[0] == '[' && raw.bytes[13] == ']';
        snprintf(problem, ACT_PROBLEM_SIZE, "%s",
                 parsed ? "this is a parsed line; replay reads ACT's Network_*.log"
                        : "not a log line: it does not start with 'type|time|'");
        return false;
    }
    if (!act_read_moment(act_field(line, 1), &line->time) || !line->time.has_date) {
        snprintf(problem, ACT_PROBLEM_SIZE,
                 "'%.*s' is not a time such as 2025-03-01T20:15:07.1230000+01:00",
                 ACT_QUOTE(act_field(line, 1)));
        return false;
    }
    drop_hash(line);
    return true;
}

/* This runs for every line, where snprintf() would take longer than all the rest. */
static void append_number(act_buffer *buffer, unsigned number, unsigned base, size_t width)
{
    char digits[12];
    size_t count = 0;
    for (; number > 0 || count < width; number /= base)
        digits[sizeof digits - ++count] = "0123456789ABCDEF"[number % base];
    act_append(buffer, (act_text){digits + sizeof digits - count, count});
}

void act_write_parsed(const act_line *line, act_buffer *parsed)
{
    char head[] = "[00:00:00.000] ";
    act_write_clock(line->time, head + 1);
    head[ACT_CLOCK_SIZE] = ']';
    act_truncate(parsed, 0);
    act_append(parsed, (act_text){head, sizeof head - 1});
    if (line->type < 256 && type_names[line->type])
        act_append(parsed, act_text_of(type_names[line->type]));
    else
        append_number(parsed, line->type, 10, 1);
    act_append(parsed, act_text_of(" "));
    append_number(parsed, line->type, 16, 2);
    act_append(parsed, act_text_of(":"));
    if (line->count <= 2)
        return;

    size_t first = parsed->length;
    act_append(parsed, act_slice(line->raw, line->starts[2], line->starts[line->count] - 1));
    if (parsed->failed)
        return;
    char *fields = parsed->bytes + first;
    for (size_t i = 3; i < line->count; i++)
        fields[line->starts[i] - 1 - line->starts[2]] = ':';
    for (char *c = fields + (line->starts[line->count - 1] - line->starts[2]); *c; c++) {
        if (*c == '|') /* only a line with more than ACT_MOST_FIELDS has any left */
            *c = ':';
    }
}
