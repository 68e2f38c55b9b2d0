#include "scenario/number.h"

#include "base/contract.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define LARGEST_EXACT 0x1p53

enum {
    MOST_DIGITS = 400,
    WORD_DIGITS = 19, // that 64 bits always hold
};

// Takes a run of digits into `units`, which wraps if there are too many, and returns their number.
static size_t take_digits(const char *text, uint64_t *units) {
    size_t count = 0;
    for (; text[count] >= '0' && text[count] <= '9'; count++) {
        *units = *units * 10 + (uint64_t)(text[count] - '0');
    }
    return count;
}

// The nearest double to units / 10^decimals, as strtod gives it but several times sooner.
static bool divide_exactly(uint64_t units, long decimals, double *value) {
    uint64_t divisor = 1;
    for (long i = 0; i < decimals; i++) {
        divisor *= 10;
    }
    if (units <= (uint64_t)LARGEST_EXACT) {
        *value = (double)units / (double)divisor;
        return true;
    }
#ifdef __SIZEOF_INT128__
    // The quotient has bits to spare, and the lowest tells the rounding of any remainder.
    __extension__ const unsigned __int128 scaled = (unsigned __int128)units
                                                   << 64 << __builtin_clzll(units);
    *value =
        ldexp((double)(scaled / divisor | (scaled % divisor != 0)), -64 - __builtin_clzll(units));
    return true;
#else
    return false;
#endif
}

// The text's digits and exponent, with the mark taken out: that form means the same in any locale.
static bool scan_number(const char *text, long scale, Number *number) {
    bool long_minus = *text == '\xE2' && strncmp(text, "\xE2\x88\x92", 3) == 0;
    bool negative = long_minus || *text == '-';
    text += long_minus ? 3 : *text == '-' || *text == '+';

    const char *whole = text;
    uint64_t units = 0;
    size_t whole_digits = take_digits(whole, &units);
    text += whole_digits;
    *number = (Number){0};
    if (*text == '.' || *text == ',') {
        number->mark = *text++;
    }
    const char *fraction = text;
    size_t fraction_digits = take_digits(fraction, &units);
    text += fraction_digits;
    number->may_be_group =
        whole_digits >= 1 && whole_digits <= 3 && *whole != '0' && fraction_digits == 3 && !*text;

    long exponent = 0;
    if (*text == 'e' || *text == 'E') {
        size_t sign = text[1] == '-' || text[1] == '+';
        size_t length = strspn(text + 1 + sign, DIGITS);
        if (length == 0 || length > 6) {
            return false;
        }
        exponent = strtol(text + 1, NULL, 10);
        text += 1 + sign + length;
    }
    size_t digits = whole_digits + fraction_digits;
    if (*text || digits == 0 || digits > MOST_DIGITS) {
        return false;
    }

    exponent += scale - (long)fraction_digits;
    if (digits <= WORD_DIGITS && exponent <= 0 && exponent >= -WORD_DIGITS &&
        divide_exactly(units, -exponent, &number->value)) {
        number->value = negative ? -number->value : number->value;
        return true;
    }

    char plain[MOST_DIGITS + NUMBER_ROOM];
    memcpy(plain, whole, whole_digits);
    memcpy(plain + whole_digits, fraction, fraction_digits);
    plain[digits] = 'e';
    plain[digits + 1] = exponent < 0 ? '-' : '+';
    *thr_put_count(plain + digits + 2, (uint64_t)labs(exponent)) = '\0';
    number->value = negative ? -strtod(plain, NULL) : strtod(plain, NULL);
    return isfinite(number->value);
}

bool thr_scan_number(const char *text, Number *number) {
    return scan_number(text, 0, number);
}

bool thr_parse_number(const char *name, const char *text, Number *number, ThrongError *error) {
    return scan_number(text, 0, number) ||
           THR_REFUSE(
               error,
               "%s is '%.60s'; write a finite number such as 1.5, with no unit or thousands mark",
               name, text);
}

bool thr_parse_lone_number(const char *name, const char *text, double *value, ThrongError *error) {
    Number number;
    if (!thr_parse_number(name, text, &number, error)) {
        return false;
    }
    *value = number.value;
    return number.mark != ',' || !number.may_be_group ||
           THR_REFUSE(
               error,
               "%s is '%s', whose comma could mark decimals or thousands; use a point or neither",
               name, text);
}

static bool scan_count(const char *text, uint64_t *count) {
    size_t length = strlen(text);
    if (length > 0 && strspn(text, DIGITS) == length) {
        errno = 0;
        *count = strtoull(text, NULL, 10);
        return errno == 0;
    }
    char bare[NUMBER_ROOM];
    if (length == 0 || length >= sizeof bare) {
        return false;
    }
    static const char suffixes[] = "kKmMgG";
    const char *suffix = strchr(suffixes, text[length - 1]);
    memcpy(bare, text, length + 1);
    bare[length - (suffix != NULL)] = '\0';
    Number number;
    if (!scan_number(bare, suffix ? 3 * ((suffix - suffixes) / 2 + 1) : 0, &number) ||
        number.may_be_group || !(number.value >= 0 && number.value <= LARGEST_EXACT) ||
        number.value != floor(number.value)) {
        return false;
    }
    *count = (uint64_t)number.value;
    return true;
}

bool throng_parse_count(const char *name, const char *text, uint64_t least, uint64_t most,
                        uint64_t *count, ThrongError *error) {
    if (!THR_GIVEN(name, error) || !THR_GIVEN(text, error) || !THR_GIVEN(count, error)) {
        return false;
    }
    uint64_t value = 0;
    if (!scan_count(text, &value) || value < least || value > most) {
        return THR_REFUSE(
            error, "%s is '%.60s'; write a whole number from %" PRIu64 " to %" PRIu64 "%s", name,
            text, least, most, most >= 1000000 ? ", such as 250, 100k or 1M" : "");
    }
    *count = value;
    return true;
}

static char *put_digits(char *out, uint64_t value, int decimals) {
    char reversed[NUMBER_ROOM];
    int count = 0;
    do {
        reversed[count++] = (char)('0' + value % 10);
        value /= 10;
    } while (value || count <= decimals);
    while (count > 0) {
        if (count == decimals) {
            *out++ = '.';
        }
        *out++ = reversed[--count];
    }
    return out;
}

char *thr_put_count(char *out, uint64_t count) {
    return put_digits(out, count, 0);
}

char *thr_put_number(char *out, double origin, float local) {
    const double value = origin + local;
    // A whole number over a power of ten, both exact, divides to just what reading it would give.
    double scale = 1;
    for (int decimals = 0; decimals <= 22 && fabs(value) * scale < LARGEST_EXACT; decimals++) {
        double units = rint(value * scale);
        if ((float)(units / scale - origin) == local) {
            if (units < 0) {
                *out++ = '-';
            }
            return put_digits(out, (uint64_t)fabs(units), decimals);
        }
        scale *= 10;
    }
    char *end = out + snprintf(out, NUMBER_ROOM, "%.17g", value);
    char *comma = memchr(out, ',', (size_t)(end - out));
    if (comma) {
        *comma = '.';
    }
    return end;
}
