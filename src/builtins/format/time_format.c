/* The string functions that print Unix time with .NET's date formats, in the invariant culture. */
#include <math.h>
#include <stdlib.h>

#include "builtins/call.h"
#include "builtins/format/number_format.h"
#include "builtins/units.h"

enum { UTC, LOCAL };
enum { SECONDS_PER_DAY = 86400, MOST_FRACTION_DIGITS = 7 };

/* .NET's calendar runs from the year 1 to the year 9999. */
static const int64_t earliest_time = -62135596800, latest_time = 253402300799;

typedef struct date {
    int year, month, day; /* from 1 */
    int weekday;          /* 0 is Monday */
    int hour, minute, second;
    int offset; /* minutes ahead of UTC */
    bool is_utc;
} date;

static const struct {
    const char *letters, *format;
} standard_formats[] = {
    {"d", "MM/dd/yyyy"},
    {"D", "dddd, dd MMMM yyyy"},
    {"f", "dddd, dd MMMM yyyy HH:mm"},
    {"FU", "dddd, dd MMMM yyyy HH:mm:ss"},
    {"g", "MM/dd/yyyy HH:mm"},
    {"G", "MM/dd/yyyy HH:mm:ss"},
    {"mM", "MMMM dd"},
    {"oO", "yyyy-MM-ddTHH:mm:ss.fffffffK"},
    {"rR", "ddd, dd MMM yyyy HH:mm:ss 'GMT'"},
    {"s", "yyyy-MM-ddTHH:mm:ss"},
    {"t", "HH:mm"},
    {"T", "HH:mm:ss"},
    {"u", "yyyy-MM-dd HH:mm:ssZ"},
    {"yY", "yyyy MMMM"},
};

static const char *const weekdays[] = {"Monday", "Tuesday",  "Wednesday", "Thursday",
                                       "Friday", "Saturday", "Sunday"};
static const char *const months[] = {"January",   "February", "March",    "April",
                                     "May",       "June",     "July",     "August",
                                     "September", "October",  "November", "December"};

static int days_before_year(int year)
{
    year--;
    return 365 * year + year / 4 - year / 100 + year / 400;
}

static int days_in_month(int year, int month)
{
    static const int lengths[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    return lengths[month - 1] +
           (month == 2 && days_before_year(year + 1) - days_before_year(year) == 366);
}

static date date_of(int64_t time)
{
    time = time < earliest_time ? earliest_time : time > latest_time ? latest_time : time;
    int days = (int)((time - earliest_time) / SECONDS_PER_DAY);
    int seconds = (int)((time - earliest_time) % SECONDS_PER_DAY);
    date d = {.year = days / 366 + 1,
              .month = 1,
              .weekday = days % 7,
              .hour = seconds / 3600,
              .minute = seconds / 60 % 60,
              .second = seconds % 60};
    while (days_before_year(d.year + 1) <= days)
        d.year++;
    d.day = days - days_before_year(d.year) + 1;
    for (; d.month < 12 && d.day > days_in_month(d.year, d.month); d.month++)
        d.day -= days_in_month(d.year, d.month);
    return d;
}

static void add_two_digit_field(tx_builder *out, int value, int repeats)
{
    tx_add_padded(out, value, repeats > 1 ? 2 : 1);
}

static void add_number_or_name(tx_builder *out, int value, const char *name, int repeats)
{
    if (repeats <= 2)
        add_two_digit_field(out, value, repeats);
    else
        tx_add(out, repeats == 3 ? (tx_str){name, 3} : tx_str_of(name));
}

static void add_offset(tx_builder *out, int minutes, int repeats)
{
    tx_add_char(out, minutes < 0 ? '-' : '+');
    add_two_digit_field(out, abs(minutes) / 60, repeats);
    if (repeats > 2) {
        tx_add_char(out, ':');
        tx_add_padded(out, abs(minutes) % 60, 2);
    }
}

/* The time is whole seconds, so f prints zeros, and F nothing: not even the point before it. */
static bool add_fraction(tx_builder *out, char letter, int repeats)
{
    if (letter == 'f')
        tx_add_padded(out, 0, repeats);
    else if (out->status == TX_OK && out->length > 0 && out->data[out->length - 1] == '.')
        out->length--;
    return repeats <= MOST_FRACTION_DIGITS;
}

static void add_field(tx_builder *out, const date *d, char letter, int repeats)
{
    switch (letter) {
    case 'y':
        tx_add_padded(out, repeats <= 2 ? d->year % 100 : d->year, repeats);
        break;
    case 'M':
        add_number_or_name(out, d->month, months[d->month - 1], repeats);
        break;
    case 'd':
        add_number_or_name(out, d->day, weekdays[d->weekday], repeats);
        break;
    case 'H':
    case 'h':
        add_two_digit_field(out, letter == 'H' ? d->hour : (d->hour + 11) % 12 + 1, repeats);
        break;
    case 'm':
    case 's':
        add_two_digit_field(out, letter == 'm' ? d->minute : d->second, repeats);
        break;
    case 't':
        tx_add(out, (tx_str){d->hour < 12 ? "AM" : "PM", repeats > 1 ? 2 : 1});
        break;
    case 'g':
        tx_add(out, TX_STR("A.D."));
        break;
    case 'z':
        add_offset(out, d->offset, repeats);
        break;
    default: /* K */
        if (d->is_utc)
            tx_add_char(out, 'Z');
        else
            add_offset(out, d->offset, 3);
        break;
    }
}

/* Each of the next three takes what it prints off the format, and is false if that is faulty. */

static bool add_literal(tx_builder *out, tx_str *format)
{
    size_t escape = format->data[0] == '\\';
    if (escape == format->length)
        return false;
    tx_add_char(out, format->data[escape]);
    *format = tx_str_from(*format, escape + 1);
    return true;
}

static bool add_quoted(tx_builder *out, tx_str *format)
{
    char quote = format->data[0];
    *format = tx_str_from(*format, 1);
    while (format->length > 0 && format->data[0] != quote)
        if (!add_literal(out, format))
            return false;
    bool is_closed = format->length > 0;
    *format = tx_str_from(*format, is_closed);
    return is_closed;
}

/* A % makes the one letter after it a field, as in %d. */
static bool add_piece(tx_builder *out, const date *d, tx_str *format)
{
    bool is_single = format->data[0] == '%';
    *format = tx_str_from(*format, is_single);
    if (format->length == 0 || format->data[0] == '%')
        return false;
    char letter = format->data[0];
    if (letter == '\'' || letter == '"')
        return add_quoted(out, format);
    if (!tx_str_has(TX_STR("yMdHhmstgzKfF"), letter))
        return add_literal(out, format);

    size_t repeats = 1;
    while (!is_single && letter != 'K' && repeats < format->length &&
           format->data[repeats] == letter)
        repeats++;
    *format = tx_str_from(*format, repeats);
    if (letter == 'f' || letter == 'F')
        return add_fraction(out, letter, (int)repeats);
    add_field(out, d, letter, (int)repeats);
    return true;
}

/* A format of one letter stands for a longer one. */
static bool expand_standard(tx_str *format)
{
    if (format->length > 1)
        return tx_skip_units(*format, 0, 1) < format->length;
    char letter = (char)(format->length == 0 ? 'G' : format->data[0]);
    for (size_t i = 0; i < TX_COUNT(standard_formats); i++) {
        if (tx_str_has(tx_str_of(standard_formats[i].letters), letter)) {
            *format = tx_str_of(standard_formats[i].format);
            return true;
        }
    }
    return false;
}

static bool format_time(tx_call *call)
{
    int64_t time;
    if (!tx_read_strict_int64(tx_subject(call), &time) || time < earliest_time ||
        time > latest_time)
        return tx_needs(call, "Unix time in whole seconds, up to the year 9999", tx_subject(call));
    tx_str written = tx_arg_or(call, 0, TX_STR("")), format = written;
    bool is_utc = call->method->variant == UTC || tx_str_equal(written, TX_STR("U"));
    double offset = is_utc ? 0 : call->services->utc_offset(call->services->user, (double)time);
    if (!(fabs(offset) <= SECONDS_PER_DAY))
        return tx_fail(call->error, TX_ERROR_HOST, "the host's offset from UTC is more than a day");
    date d = date_of(time + (int64_t)offset);
    d.offset = (int)offset / 60;
    d.is_utc = is_utc;

    tx_builder out = tx_start_text(call);
    bool is_valid = expand_standard(&format);
    while (is_valid && format.length > 0)
        is_valid = add_piece(&out, &d, &format);
    return is_valid ? tx_give_built(call, &out)
                    : tx_needs(call, "a .NET date format such as HH:mm:ss", written);
}

static const tx_method rows[] = {
    {{"utctime", "fmt=\"\"", "Prints Unix seconds as a time in UTC, with a .NET date format.",
      "${f:utctime(yyyy-MM-dd HH:mm):1700000000}", "2023-11-14 22:13"},
     TX_RUN(format_time, 0, 1),
     .variant = UTC},
    {{"localtime", "fmt=\"\"", "Prints Unix seconds as local time, with a .NET date format.",
      "${f:localtime(MMM yyyy):1700000000}", "Nov 2023"},
     TX_RUN(format_time, 0, 1),
     .variant = LOCAL},
};

const tx_method_table tx_time_functions = {rows, TX_COUNT(rows)};
