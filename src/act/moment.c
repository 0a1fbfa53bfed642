#include "act/moment.h"

enum { SECOND_MS = 1000, MINUTE_MS = 60 * SECOND_MS, HOUR_MS = 60 * MINUTE_MS };

static bool take_char(act_text *text, char c)
{
    if (text->length == 0 || text->bytes[0] != c)
        return false;
    *text = act_from(*text, 1);
    return true;
}

static bool take_number(act_text *text, size_t digits, int most, int *number)
{
    if (text->length < digits)
        return false;
    *number = 0;
    for (size_t i = 0; i < digits; i++) {
        if (!act_is_digit(text->bytes[i]))
            return false;
        *number = *number * 10 + (text->bytes[i] - '0');
    }
    *text = act_from(*text, digits);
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

static bool take_date(act_text *text, int64_t *ms)
{
    int year, month, day;
    if (!take_number(text, 4, 9999, &year) || !take_char(text, '-') ||
        !take_number(text, 2, 12, &month) || !take_char(text, '-') ||
        !take_number(text, 2, 31, &day) || month == 0 || day == 0)
        return false;
    *ms = days_since_1970(year, month, day) * ACT_DAY_MS;
    return take_char(text, 'T') || take_char(text, ' ');
}

static bool take_hours_and_minutes(act_text *text, int32_t *ms)
{
    int hours, minutes;
    size_t hour_digits = text->length > 1 && text->bytes[1] == ':' ? 1 : 2;
    if (!take_number(text, hour_digits, 23, &hours) || !take_char(text, ':') ||
        !take_number(text, 2, 59, &minutes))
        return false;
    *ms = hours * HOUR_MS + minutes * MINUTE_MS;
    return true;
}

static bool take_seconds(act_text *text, int32_t *ms)
{
    int seconds;
    if (!take_number(text, 2, 60, &seconds))
        return false;
    *ms += seconds * SECOND_MS;
    if (!take_char(text, '.') && !take_char(text, ','))
        return true;
    size_t digits = 0;
    for (int worth = 100; digits < text->length && act_is_digit(text->bytes[digits]); worth /= 10)
        *ms += worth * (text->bytes[digits++] - '0');
    *text = act_from(*text, digits);
    return digits > 0;
}

bool act_read_moment(act_text text, act_moment *moment)
{
    *moment = (act_moment){.has_date = text.length > 4 && text.bytes[4] == '-' &&
                                       act_is_digit(text.bytes[1])};
    int32_t time_of_day;
    if ((moment->has_date && !take_date(&text, &moment->local_ms)) ||
        !take_hours_and_minutes(&text, &time_of_day) ||
        (take_char(&text, ':') && !take_seconds(&text, &time_of_day)))
        return false;
    moment->local_ms += time_of_day;
    moment->has_offset = text.length > 0;
    if (text.length == 0 || act_is(text, "Z"))
        return true;
    bool behind = take_char(&text, '-');
    if ((!behind && !take_char(&text, '+')) || !take_hours_and_minutes(&text, &moment->offset_ms))
        return false;
    if (behind)
        moment->offset_ms = -moment->offset_ms;
    return text.length == 0;
}

static int64_t within_day(int64_t ms)
{
    return (ms % ACT_DAY_MS + ACT_DAY_MS) % ACT_DAY_MS;
}

int64_t act_resolve_moment(act_moment wanted, act_moment start)
{
    if (!wanted.has_offset)
        wanted.offset_ms = start.offset_ms;
    if (wanted.has_date)
        return act_unix_ms(wanted);
    return act_unix_ms(start) + within_day(act_unix_ms(wanted) - act_unix_ms(start));
}

static void write_digits(char *at, size_t count, int number)
{
    for (; count-- > 0; number /= 10)
        at[count] = (char)('0' + number % 10);
}

void act_write_clock(act_moment moment, char clock[ACT_CLOCK_SIZE])
{
    int ms = (int)within_day(moment.local_ms);
    memcpy(clock, "00:00:00.000", ACT_CLOCK_SIZE);
    write_digits(clock, 2, ms / HOUR_MS);
    write_digits(clock + 3, 2, ms / MINUTE_MS % 60);
    write_digits(clock + 6, 2, ms / SECOND_MS % 60);
    write_digits(clock + 9, 3, ms % SECOND_MS);
}
