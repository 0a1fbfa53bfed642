/* The two forms of a log line, and the times in them. */
#include "fight/line.h"

#include <math.h>

#include "base/number.h"
#include "base/utf8.h"

/* ---- Times ---- */

enum { SECOND_MS = 1000, MINUTE_MS = 60 * SECOND_MS, HOUR_MS = 60 * MINUTE_MS };
enum { DAY_MS = 24 * HOUR_MS };

typedef struct moment {
    int64_t local_ms; /* since 1970, or since midnight if it has no date */
    int32_t offset_ms;
    bool has_date, has_offset;
} moment;

static bool take_char(tx_str *text, char c)
{
    if (text->length == 0 || text->data[0] != c)
        return false;
    *text = tx_str_from(*text, 1);
    return true;
}

static bool take_number(tx_str *text, size_t digits, int most, int *number)
{
    if (text->length < digits)
        return false;
    *number = 0;
    for (size_t i = 0; i < digits; i++) {
        if (!tx_is_digit(text->data[i]))
            return false;
        *number = *number * 10 + (text->data[i] - '0');
    }
    *text = tx_str_from(*text, digits);
    return *number <= most;
}

/* Years count from March here, which puts the leap day last. */
static int64_t days_since_1970(int year, int month, int day)
{
    enum { DAYS_BEFORE_1970 = 719468 };
    year -= month < 3;
    int day_of_year = (153 * ((month + 9) % 12) + 2) / 5 + day - 1;
    return (int64_t)year * 365 + year / 4 - year / 100 + year / 400 + day_of_year -
           DAYS_BEFORE_1970;
}

static bool take_date(tx_str *text, int64_t *ms)
{
    int year, month, day;
    if (!take_number(text, 4, 9999, &year) || !take_char(text, '-') ||
        !take_number(text, 2, 12, &month) || !take_char(text, '-') ||
        !take_number(text, 2, 31, &day) || month == 0 || day == 0)
        return false;
    *ms = days_since_1970(year, month, day) * DAY_MS;
    return take_char(text, 'T') || take_char(text, ' ');
}

static bool take_hours_and_minutes(tx_str *text, int32_t *ms)
{
    int hours, minutes;
    size_t hour_digits = text->length > 1 && text->data[1] == ':' ? 1 : 2;
    if (!take_number(text, hour_digits, 23, &hours) || !take_char(text, ':') ||
        !take_number(text, 2, 59, &minutes))
        return false;
    *ms = hours * HOUR_MS + minutes * MINUTE_MS;
    return true;
}

static bool take_seconds(tx_str *text, int32_t *ms)
{
    int seconds;
    if (!take_number(text, 2, 60, &seconds))
        return false;
    *ms += seconds * SECOND_MS;
    if (!take_char(text, '.') && !take_char(text, ','))
        return true;
    size_t digits = 0;
    for (int worth = 100; digits < text->length && tx_is_digit(text->data[digits]); worth /= 10)
        *ms += worth * (text->data[digits++] - '0');
    *text = tx_str_from(*text, digits);
    return digits > 0;
}

static int two_digits(const char *text)
{
    return (text[0] - '0') * 10 + (text[1] - '0');
}

enum { FULL_TIME_LENGTH = sizeof "2025-03-01T20:15:07.1230000+01:00" - 1 };

/* Reads a time in exactly the form that ACT writes, which every line has. The
 * loop has a length that compilers turn into a few vector instructions. */
static bool read_full_time(tx_str text, moment *time)
{
    static const char lowest[] = "0000-00-00T00:00:00.0000000+00:00";
    static const char highest[] = "9999-19-39T29:59:59.9999999-19:59";
    const char *t = text.data;
    if (text.length != FULL_TIME_LENGTH)
        return false;
    unsigned char outside = !tx_is_digit(t[FULL_TIME_LENGTH - 1]);
    for (size_t i = 0; i < FULL_TIME_LENGTH - 1; i++)
        outside |= (unsigned char)((t[i] < lowest[i]) | (t[i] > highest[i]));
    int month = two_digits(t + 5), day = two_digits(t + 8), hours = two_digits(t + 11);
    if (outside || month < 1 || month > 12 || day < 1 || day > 31 || hours > 23 || t[27] == ',')
        return false;
    int year = two_digits(t) * 100 + two_digits(t + 2);
    int ms = hours * HOUR_MS + two_digits(t + 14) * MINUTE_MS + two_digits(t + 17) * SECOND_MS +
             two_digits(t + 20) * 10 + (t[22] - '0');
    int offset = two_digits(t + 28) * HOUR_MS + two_digits(t + 31) * MINUTE_MS;
    *time = (moment){days_since_1970(year, month, day) * DAY_MS + ms,
                     t[27] == '-' ? -offset : offset, .has_date = true, .has_offset = true};
    return true;
}

/* Reads "2025-03-01T20:15:07.1230000+01:00". The date, the seconds, their fraction and the offset
 * may each be left out. */
static bool read_moment(tx_str text, moment *time)
{
    if (read_full_time(text, time))
        return true;
    *time =
        (moment){.has_date = text.length > 4 && text.data[4] == '-' && tx_is_digit(text.data[1])};
    int32_t time_of_day;
    if ((time->has_date && !take_date(&text, &time->local_ms)) ||
        !take_hours_and_minutes(&text, &time_of_day) ||
        (take_char(&text, ':') && !take_seconds(&text, &time_of_day)))
        return false;
    time->local_ms += time_of_day;
    time->has_offset = text.length > 0;
    if (text.length == 0 || tx_str_equal(text, TX_STR("Z")))
        return true;
    bool behind = take_char(&text, '-');
    if ((!behind && !take_char(&text, '+')) || !take_hours_and_minutes(&text, &time->offset_ms))
        return false;
    if (behind)
        time->offset_ms = -time->offset_ms;
    return text.length == 0;
}

static int64_t within_day(int64_t ms)
{
    return (ms % DAY_MS + DAY_MS) % DAY_MS;
}

bool tx_parse_time(const char *text, const tx_line *first, double *time)
{
    moment wanted;
    if (!read_moment(tx_trim(tx_str_given(text, TX_STRLEN)), &wanted))
        return false;
    if (first) {
        int64_t ms = wanted.local_ms - (wanted.has_offset ? wanted.offset_ms : first->offset_ms);
        int64_t start = tx_line_ms(first);
        *time = (double)(wanted.has_date ? ms : start + within_day(ms - start));
    }
    return true;
}

static char *put(char *at, tx_str text)
{
    memcpy(at, text.data, text.length);
    return at + text.length;
}

/* Writes a number with leading zeros, and one more character. This runs for every line, where
 * snprintf() would take longer than all the rest. */
static char *put_number(char *at, size_t width, int64_t number, char after)
{
    for (size_t i = width; i-- > 0; number /= 10)
        at[i] = (char)('0' + number % 10);
    at[width] = after;
    return at + width + 1;
}

static char *put_clock(char *at, int64_t local_ms, char after)
{
    int ms = (int)within_day(local_ms);
    at = put_number(at, 2, ms / HOUR_MS, ':');
    at = put_number(at, 2, ms / MINUTE_MS % 60, ':');
    at = put_number(at, 2, ms / SECOND_MS % 60, '.');
    return put_number(at, 3, ms % SECOND_MS, after);
}

void tx_format_clock(double local_time, char clock[TX_CLOCK_SIZE])
{
    put_clock(clock, isfinite(local_time) ? (int64_t)fmod(local_time, DAY_MS) : 0, '\0');
}

static char *put_timestamp(char *at, const tx_line *line)
{
    int64_t days = (line->local_ms - within_day(line->local_ms)) / DAY_MS;
    int year = (int)(1971 + days / 365), month = 12;
    while (days_since_1970(year, 1, 1) > days)
        year--;
    while (days_since_1970(year, month, 1) > days)
        month--;
    at = put_number(at, 4, year < 0 ? 0 : year, '-');
    at = put_number(at, 2, month, '-');
    at = put_number(at, 2, days - days_since_1970(year, month, 1) + 1, 'T');
    at = put_clock(at, line->local_ms, '0');
    at = put_number(at, 3, 0, line->offset_ms < 0 ? '-' : '+');
    int minutes = (line->offset_ms < 0 ? -line->offset_ms : line->offset_ms) / MINUTE_MS;
    return put_number(put_number(at, 2, minutes / 60, ':'), 2, minutes % 60, '|');
}

/* ---- The network form ---- */

#define EACH_BYTE(value) (UINT64_C(0x0101010101010101) * (value))
enum { BLOCK = 64, LONGEST_TYPE = 9 };

/* A bit for each bar in a block, the first byte's lowest. Also ORs all its bytes into *seen. */
static uint64_t find_bars(const unsigned char block[BLOCK], uint64_t *seen)
{
    uint64_t bars = 0;
    for (size_t at = 0; at < BLOCK; at += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, block + at, sizeof word);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
        word = __builtin_bswap64(word);
#endif
        *seen |= word;
        word ^= EACH_BYTE('|');
        uint64_t zeros = ~(((word & EACH_BYTE(0x7F)) + EACH_BYTE(0x7F)) | word) & EACH_BYTE(0x80);
        bars |= (zeros * UINT64_C(0x0002040810204081) >> 56) << at; /* gathers the top bits */
    }
    return bars;
}

/* Records where each field starts. It looks at 64 bytes at once, since fields are a few bytes long
 * and testing byte by byte would take a quarter of a replay's time. Returns whether the line is all
 * ASCII. */
static bool find_fields(tx_line *line)
{
    const unsigned char *bytes = (const unsigned char *)line->network.data;
    size_t count = 1, length = line->network.length;
    uint64_t seen = 0;
    unsigned char last[BLOCK] = {0};
    memcpy(last, bytes + length - length % BLOCK, length % BLOCK);
    for (size_t at = 0; at < length; at += BLOCK) {
        uint64_t bars = find_bars(at + BLOCK <= length ? bytes + at : last, &seen);
        for (; bars && count < TX_MOST_FIELDS; bars &= bars - 1)
            line->starts[count++] = (uint32_t)at + (uint32_t)__builtin_ctzll(bars) + 1;
    }
    line->starts[count] = (uint32_t)length + 1;
    line->count = count;
    return (seen & EACH_BYTE(0x80)) == 0;
}

enum { HASH_LENGTH = 16 };

/* The loop has a fixed length and no branch, so that compilers use vector instructions. */
static bool is_hex_run(const char digits[HASH_LENGTH])
{
    unsigned char others = 0;
    for (size_t i = 0; i < HASH_LENGTH; i++)
        others |= (unsigned char)(((unsigned char)(digits[i] - '0') > 9) &
                                  ((unsigned char)((digits[i] | 0x20) - 'a') > 5));
    return !others;
}

/* Old logs have hashes of twice the length. */
static bool is_hash(tx_str text)
{
    if (text.length == (size_t)2 * HASH_LENGTH)
        return is_hex_run(text.data) && is_hex_run(text.data + HASH_LENGTH);
    return text.length == HASH_LENGTH && is_hex_run(text.data);
}

/* Takes the hash off the line's fields. A line whose hash was removed ends in a bar, which starts
 * no field either, or with its last field, which stays. */
static void drop_hash(tx_line *line)
{
    if (line->count <= 2)
        return;
    tx_str last = tx_field(line, line->count - 1);
    size_t start = line->count < TX_MOST_FIELDS ? 0 : tx_str_find_last_char(last, '|') + 1;
    tx_str tail = tx_trim(tx_str_from(last, start));
    line->has_hash = is_hash(tail);
    if (!line->has_hash && tail.length > 0)
        return;
    if (start == 0)
        line->count--;
    else
        line->starts[line->count] = line->starts[line->count - 1] + (uint32_t)start;
}

static bool read_type(tx_str field, unsigned *type)
{
    int number;
    if (field.length == 0 || field.length > LONGEST_TYPE ||
        !take_number(&field, field.length, INT32_MAX, &number))
        return false;
    *type = (unsigned)number;
    return true;
}

static bool read_network(tx_line *line, tx_error *error)
{
    tx_str time_field = tx_field(line, 1);
    moment time;
    if (line->count < 2 || !read_type(tx_field(line, 0), &line->type))
        return tx_fail(error, TX_ERROR_SYNTAX,
                       "not a log line: it starts with neither 'type|time|' nor '[time]'");
    if (!read_moment(time_field, &time) || !time.has_date)
        return tx_fail(error, TX_ERROR_SYNTAX,
                       "'%.*s' is not a time such as 2025-03-01T20:15:07.1230000+01:00",
                       TX_QUOTE(time_field));
    line->local_ms = time.local_ms;
    line->offset_ms = time.offset_ms;
    drop_hash(line);
    return true;
}

/* The digits before a joined line's first bar may begin with the end of a number that was cut off.
 * Types have two digits, but for those from 249 on, and no type from 49 to 99 exists. */
static size_t length_of_last_type(tx_str text)
{
    unsigned type;
    if (text.length >= 3 && read_type(tx_str_from(text, text.length - 3), &type) && type >= 249 &&
        type <= 299)
        return 3;
    return text.length >= 2 && read_type(tx_str_from(text, text.length - 2), &type) ? 2 : 0;
}

/* A second line shows by its time. Colons are rare in a network line, so this goes by the one that
 * follows the hour, and looks back from there for the bar. */
size_t tx_find_joined_line(tx_str text)
{
    enum { BAR_TO_COLON = sizeof "|2025-03-01T20" - 1 };
    size_t first_bar = tx_str_find_char(text, '|');
    if (first_bar == TX_NOWHERE || text.data[0] == '[')
        return TX_NOWHERE;
    size_t own_end = first_bar + 1 + FULL_TIME_LENGTH;
    bool has_whole_time = own_end < text.length && text.data[own_end] == '|' &&
                          text.data[first_bar + BAR_TO_COLON] == ':';
    for (size_t at = has_whole_time ? own_end : first_bar + BAR_TO_COLON + 1; at < text.length;
         at++) {
        size_t to_colon = tx_str_find_char(tx_str_from(text, at), ':');
        if (to_colon == TX_NOWHERE)
            break;
        at += to_colon;
        size_t bar = at - BAR_TO_COLON, end = bar + 1 + FULL_TIME_LENGTH;
        moment time;
        if (text.data[bar] != '|' || end >= text.length || text.data[end] != '|' ||
            !read_full_time(tx_str_slice(text, bar + 1, end), &time))
            continue;
        size_t type_length = length_of_last_type(tx_str_slice(text, 0, bar));
        if (type_length > 0)
            return bar - type_length;
    }
    return TX_NOWHERE;
}

/* ---- The parsed form ---- */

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

const char *tx_line_type_name(unsigned type)
{
    return type < TX_COUNT(type_names) ? type_names[type] : NULL;
}

bool tx_read_hex32(tx_str text, uint32_t *value)
{
    uint64_t bits;
    if (!tx_read_bits(text, 4, &bits) || bits > UINT32_MAX)
        return false;
    *value = (uint32_t)bits;
    return true;
}

/* Colons in names and chat are not escaped. The text that ends some lines takes them all, and in a
 * name such as "Program: Loop" a space follows. */
static bool ends_field(const tx_line *line, const char *colon)
{
    switch (line->type) {
    case 0:
        return line->count < 5;
    case 1:
    case 2:
        return line->count < 4;
    case 262:
        return line->count < 6;
    default:
        return colon[1] != ' ' && line->count < TX_MOST_FIELDS;
    }
}

static void write_network(tx_line *line, tx_str fields)
{
    char digits[TX_NUMBER_SIZE], *at = line->spare;
    if (line->type < 10)
        *at++ = '0';
    at = put(at, (tx_str){digits, tx_format_integer(line->type, digits)});
    *at++ = '|';
    line->starts[1] = (uint32_t)(at - line->spare);
    at = put_timestamp(at, line);
    line->starts[2] = (uint32_t)(at - line->spare);
    line->count = 3;
    for (const char *c = fields.data; c < fields.data + fields.length; c++) {
        bool is_separator = *c == ':' && ends_field(line, c);
        *at++ = (char)(is_separator ? '|' : *c);
        if (is_separator)
            line->starts[line->count++] = (uint32_t)(at - line->spare);
    }
    *at++ = '|';
    *at = '\0';
    line->network = (tx_str){line->spare, (size_t)(at - line->spare)};
    line->starts[line->count] = (uint32_t)line->network.length;
}

/* Takes the text before the next `end`, and that character. Without one, the result is empty. */
static tx_str take_until(tx_str *text, char end)
{
    size_t at = tx_str_find_char(*text, end);
    tx_str taken = tx_str_slice(*text, 0, at == TX_NOWHERE ? 0 : at);
    *text = tx_str_from(*text, at == TX_NOWHERE ? text->length : at + 1);
    return taken;
}

/* A time of day is on the next day if it is over twelve hours before the previous line's. One that
 * steps back a little, across midnight, is on the day before. */
static int64_t dated(int64_t time_of_day, int64_t previous_ms)
{
    int64_t step = time_of_day - within_day(previous_ms);
    if (step < -DAY_MS / 2)
        step += DAY_MS;
    else if (previous_ms != TX_DEFAULT_DATE_MS && step >= DAY_MS - TX_LONGEST_STEP_BACK_MS)
        step -= DAY_MS;
    return previous_ms + step;
}

/* Takes "[20:15:07.123] StartsCasting 14:" off the text. */
static bool take_parsed_start(tx_str *text, unsigned *type, int64_t *local_ms)
{
    moment time;
    uint32_t number;
    if (!take_char(text, '[') || !read_moment(take_until(text, ']'), &time) || time.has_date ||
        time.has_offset || !take_char(text, ' ') || tx_str_has(take_until(text, ' '), ':') ||
        !tx_read_hex32(take_until(text, ':'), &number))
        return false;
    *type = number;
    *local_ms = dated(time.local_ms, *local_ms);
    return true;
}

static bool read_parsed(tx_line *line, tx_str text, tx_error *error)
{
    tx_str rest = text;
    if (!take_parsed_start(&rest, &line->type, &line->local_ms))
        return tx_fail(error, TX_ERROR_SYNTAX,
                       "a parsed line must start like '[20:15:07.123] StartsCasting 14:'");
    line->parsed = text;
    write_network(line, rest);
    return true;
}

static void write_parsed(tx_line *line)
{
    char digits[TX_NUMBER_SIZE], *at = line->spare;
    const char *name = tx_line_type_name(line->type);
    *at++ = '[';
    at = put_clock(at, line->local_ms, ']');
    *at++ = ' ';
    at = put(at, name ? tx_str_of(name) : (tx_str){digits, tx_format_integer(line->type, digits)});
    *at++ = ' ';
    at = put(at, (tx_str){digits, tx_format_hex(line->type, 2, digits)});
    *at++ = ':';
    if (line->count > 2) {
        char *fields = at;
        uint32_t first = line->starts[2];
        at = put(at, tx_str_slice(line->network, first, line->starts[line->count] - 1));
        for (size_t i = 3; i < line->count; i++)
            fields[line->starts[i] - 1 - first] = ':';
        for (char *c = fields; line->count == TX_MOST_FIELDS && c < at; c++)
            if (*c == '|')
                *c = ':';
    }
    *at = '\0';
    line->parsed = (tx_str){line->spare, (size_t)(at - line->spare)};
}

/* ---- Either form ---- */

bool tx_peek_at_line(tx_str text, unsigned *type, int64_t *local_ms)
{
    if (tx_str_starts(text, TX_STR("[")))
        return take_parsed_start(&text, type, local_ms);
    moment time;
    if (!read_type(take_until(&text, '|'), type) || !read_moment(take_until(&text, '|'), &time) ||
        !time.has_date)
        return false;
    *local_ms = time.local_ms;
    return true;
}

bool tx_split_line(tx_line *line, tx_str text, tx_error *error)
{
    line->network = text;
    line->parsed = TX_STR("");
    line->has_hash = line->is_cut_off = false;
    line->was_pasted = text.data[0] == '[';
    size_t fault = find_fields(line) ? TX_NOWHERE : tx_utf8_fault(text);
    if (fault != TX_NOWHERE)
        return tx_fail(error, TX_ERROR_ENCODING,
                       "byte %zu is not valid UTF-8; save the log as UTF-8", fault + 1);
    return line->was_pasted ? read_parsed(line, text, error) : read_network(line, error);
}

static const char *give(tx_str text, size_t *length)
{
    if (length)
        *length = text.length;
    return text.data;
}

const char *tx_line_network(const tx_line *line, size_t *length)
{
    return give(line->network, length);
}

const char *tx_line_parsed(const tx_line *line, size_t *length)
{
    if (line->parsed.length == 0)
        write_parsed((tx_line *)line);
    return give(line->parsed, length);
}

const char *tx_line_field(const tx_line *line, size_t index, size_t *length)
{
    return give(tx_field(line, index), length);
}

size_t tx_line_field_count(const tx_line *line)
{
    return line->count;
}

size_t tx_line_number(const tx_line *line)
{
    return line->number;
}

unsigned tx_line_type(const tx_line *line)
{
    return line->type;
}

double tx_line_time(const tx_line *line)
{
    return (double)tx_line_ms(line);
}

double tx_line_utc_offset(const tx_line *line)
{
    return line->offset_ms;
}
