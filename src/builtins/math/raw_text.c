/* The functions whose first argument is text as it stands, not a formula. */
#include "base/number.h"
#include "base/utf8.h"
#include "builtins/function.h"
#include "trigex/heading.h"

enum { MINUTES_PER_DAY = 24 * 60 };
#define MS_PER_EORZEAN_MINUTE (175000.0 / 60)

static double read_hex(tx_str text)
{
    uint64_t bits;
    return tx_read_bits(text, 4, &bits) ? (double)(int64_t)bits : NAN;
}

static double read_hex_float(tx_str text)
{
    uint64_t bits;
    if (!tx_read_bits(text, 4, &bits) || bits > UINT32_MAX)
        return NAN;
    float number;
    memcpy(&number, &(uint32_t){(uint32_t)bits}, sizeof number);
    return number;
}

static double read_hex_double(tx_str text)
{
    uint64_t bits;
    if (!tx_read_bits(text, 4, &bits))
        return NAN;
    double number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

/* AABBCCDD is 0xDDAABB. Triggernometry reads no further than eight digits. */
static double read_damage(tx_str text)
{
    uint64_t bits = 0;
    if (text.length > 0 &&
        !tx_read_bits(tx_str_slice(text, 0, tx_smaller(text.length, 8)), 4, &bits))
        return NAN;
    return (double)((bits & 0xFF) << 16 | bits >> 16);
}

static double read_length(tx_str text)
{
    return (double)tx_utf16_length(text);
}

static double semitones_up(double hertz, double semitones)
{
    return hertz * pow(2, semitones / 12);
}

/* The note that the text starts with, in semitones from A4. */
static bool read_note(tx_str text, double *semitones)
{
    static const int from_a[] = {0, 2, -9, -7, -5, -4, -2};
    if (text.data[0] < 'A' || text.data[0] > 'G')
        return false;
    *semitones = from_a[text.data[0] - 'A'];
    size_t at = 1;
    for (; at < text.length && tx_str_has(TX_STR("#xb"), text.data[at]); at++)
        *semitones += text.data[at] == '#' ? 1 : text.data[at] == 'x' ? 2 : -1;
    size_t octave_start = at;
    double octave = 0;
    for (; at < text.length && tx_is_digit(text.data[at]); at++)
        octave = octave * 10 + (text.data[at] - '0');
    *semitones += 12 * (octave - 4);
    return at > octave_start;
}

static double read_frequency(tx_str text)
{
    double semitones;
    for (size_t at = 0; at < text.length; at++)
        if (read_note(tx_str_from(text, at), &semitones))
            return semitones_up(440, semitones);
    return 0;
}

TX_NUMBER_FUNCTION(transposed, n == 1 ? a[0] : semitones_up(a[0], a[1]))

static double read_time_of_day(tx_str text)
{
    size_t colon = tx_str_find_char(text, ':');
    int32_t hours = 0;
    double minutes;
    if (!tx_read_decimal(tx_str_from(text, colon == TX_NOWHERE ? 0 : colon + 1), &minutes))
        return NAN;
    if (colon != TX_NOWHERE &&
        (!tx_read_strict_int(tx_str_slice(text, 0, colon), &hours) || minutes > 60))
        return NAN;
    double total = hours * 60.0 + minutes;
    return hours >= 0 && minutes >= 0 && total <= MINUTES_PER_DAY ? total : NAN;
}

static double ms_until(const tx_environment *environment, const double *minute_of_day)
{
    double now = environment->services->now(environment->services->user) / MS_PER_EORZEAN_MINUTE;
    return rint(tx_modulo(*minute_of_day - now, MINUTES_PER_DAY) * MS_PER_EORZEAN_MINUTE);
}

/* clang-format off */
const tx_function tx_text_functions[] = {
    {{"hex2dec", "hex", "The whole number that up to 16 hex digits spell; the top bit is its sign. Writing 0x before them does the same.",
      "hex2dec(FF)", "255"}, "t", .read = read_hex, .needs = N_("it takes 1 to 16 hex digits")},
    {{"hex2float X8float", "hex", "The 32-bit float that has those bits.",
      "hex2float(42C80000)", "100"},
     "t", .read = read_hex_float, .needs = N_("it takes the 8 hex digits of a finite float")},
    {{"hex2double", "hex", "The double that has those bits.", "hex2double(4059000000000000)", "100"},
     "t", .read = read_hex_double, .needs = N_("it takes the 16 hex digits of a finite double")},
    {{"parsedmg", "hex", "The amount in the damage field of an ability's log line.",
      "parsedmg(423F400F)", "999999"}, "t", .read = read_damage, .needs = N_("it takes hex digits")},
    {{"len", "text", "The length in UTF-16 units, without spaces.", "len(a,b)", "3"},
     "T", .read = read_length},
    {{"freq", "note, semitones=0", "The hertz of a note such as A4, G#4, Bb4 or Cx5; 0 for no note.",
      "freq(A4, 12)", "880"}, "t|n", .read = read_frequency, .callee.number = transposed},
    {{"nextETms", "hh:mm", "Milliseconds until that Eorzean time, which may also be given in minutes.",
      "nextETms(6:00) <= 70 * 60 * 1000", "1"},
     "t", .read = read_time_of_day, .callee.impure = ms_until,
     .needs = N_("it takes a time from 0:00 to 24:00, or minutes from 0 to 1440")},
    {.takes = NULL},
};
/* clang-format on */
