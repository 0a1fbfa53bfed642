/* For localtime_r, since ISO C's localtime is not safe across threads. */
#define _POSIX_C_SOURCE 200809L

#include "template/services.h"

#include <math.h>
#include <time.h>

#ifndef TIME_UTC
#include <sys/timeb.h>
#endif
#if TX_HAVE_UTF8PROC
#include <utf8proc.h>
#endif

#include "regex/regex_service.h"

static uint32_t map_case(void *user, uint32_t code_point, tx_conversion conversion)
{
    (void)user;
#if TX_HAVE_UTF8PROC
    /* .NET leaves these alone: the Turkish i's, whose case depends on the language, and ß. */
    if (code_point == U'ı' || code_point == U'İ' || code_point == U'ß')
        return code_point;
    utf8proc_int32_t given = (utf8proc_int32_t)code_point;
    return (uint32_t)(conversion == TX_TO_UPPER ? utf8proc_toupper(given)
                                                : utf8proc_tolower(given));
#else
    (void)conversion;
    return code_point;
#endif
}

static tx_answer convert_nothing(void *user, const char *text, size_t length,
                                 tx_conversion conversion, tx_reply *reply)
{
    (void)user;
    (void)text;
    (void)length;
    (void)conversion;
    (void)reply;
    return TX_NOT_FOUND;
}

static double now(void *user)
{
    (void)user;
#ifdef TIME_UTC
    struct timespec time = {0};
    timespec_get(&time, TIME_UTC);
    return (double)time.tv_sec * 1000 + floor((double)time.tv_nsec / 1e6);
#else /* Windows' older C library */
    struct __timeb64 time;
    _ftime64(&time);
    return (double)time.time * 1000 + time.millitm;
#endif
}

static bool split_time(time_t time, struct tm *local, struct tm *utc)
{
#ifdef _WIN32
    return localtime_s(local, &time) == 0 && gmtime_s(utc, &time) == 0;
#else
    return localtime_r(&time, local) && gmtime_r(&time, utc);
#endif
}

static double utc_offset(void *user, double unix_seconds)
{
    (void)user;
    struct tm local, utc;
    double latest = sizeof(time_t) < sizeof(int64_t) ? INT32_MAX : 1e12;
    if (!(fabs(unix_seconds) <= latest) || !split_time((time_t)unix_seconds, &local, &utc))
        return 0;
    int days =
        local.tm_year == utc.tm_year ? local.tm_yday - utc.tm_yday : local.tm_year - utc.tm_year;
    int minutes = (days * 24 + local.tm_hour - utc.tm_hour) * 60 + local.tm_min - utc.tm_min;
    return minutes * 60 + local.tm_sec - utc.tm_sec;
}

tx_services tx_complete_services(const tx_services *given, const tx_allocator *allocator)
{
    tx_services services;
    tx_copy_sized(&services, sizeof services, given);
    services.size = sizeof services;
    services.reserved = allocator;
    if (!services.regex_compile || !services.regex_free || !services.regex_group ||
        !services.regex_match)
        tx_use_own_regexes(&services);
    if (!services.map_case)
        services.map_case = map_case;
    if (!services.convert_chinese)
        services.convert_chinese = convert_nothing;
    if (!services.now)
        services.now = now;
    if (!services.utc_offset)
        services.utc_offset = utc_offset;
    return services;
}
