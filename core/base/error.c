#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void thr_make_one_line(char *text) {
    for (; *text; text++) {
        if ((unsigned char)*text < ' ' || *text == '\x7F') {
            *text = '?';
        }
    }
}

void thr_set_error(ThrongError *error, ThrongStatus status, const char *format, ...) {
    if (!error) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    thr_make_one_line(error->message);
    error->status = status;
    error->item = THRONG_NO_ITEM;
}

void thr_place_error(ThrongError *error, const char *format, ...) {
    if (!error) {
        return;
    }
    char cause[sizeof error->message];
    memcpy(cause, error->message, sizeof cause);

    // Half of the room at most, so that a long path never pushes the cause out.
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, sizeof cause / 2, format, arguments);
    va_end(arguments);
    thr_make_one_line(error->message);
    size_t used = strlen(error->message);
    (void)snprintf(error->message + used, sizeof cause - used, ": %.*s",
                   (int)(sizeof cause / 2 - 3), cause);
}

bool thr_check_ranges(const RangeCheck *checks, size_t count, ThrongError *error) {
    for (const RangeCheck *check = checks; check < checks + count; check++) {
        // Compared as floats: a limit such as 0.01 must admit the float that stands for it.
        float value = (float)check->value;
        if (!(value >= (float)check->min && value <= (float)check->max)) {
            return THR_REFUSE(error, "%s is %g; it must be from %g to %g", check->name,
                              check->value, check->min, check->max);
        }
    }
    return true;
}
