#include "cli/problem.h"

#include <stdarg.h>
#include <stdio.h>

bool fail_with(problem *why, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    vsnprintf(why->message, sizeof why->message, format, values);
    va_end(values);
    return false;
}
