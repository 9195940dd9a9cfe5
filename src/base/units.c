#include "base/units.h"

#include <string.h>
#include <strings.h>

/* Exact fractions of a GiB that people type have at most this many decimals. */
#define LARGEST_SCALE 1000000

static const char *skip_spaces(const char *text)
{
    for (;;) {
        text += strspn(text, " \t\r\n");
        if (strncmp(text, "\xc2\xa0", 2) != 0) /* a no-break space, pasted from a data sheet */
            return text;
        text += 2;
    }
}

/* Reads digits into `value` and multiplies `scale` by ten for each. */
static bool take_digits(const char **text, int64_t *value, int64_t *scale)
{
    const char *start = *text;

    for (*value = 0, *scale = 1; **text >= '0' && **text <= '9'; (*text)++) {
        *value = *value * 10 + (**text - '0');
        *scale *= *scale <= LARGEST_SCALE ? 10 : 1;
        if (*value > CCC_LARGEST_NUMBER)
            return false;
    }
    return *text > start;
}

bool ccc_parse_count(const char *text, int64_t *count)
{
    int64_t scale;

    text = skip_spaces(text);
    return take_digits(&text, count, &scale) && !*skip_spaces(text);
}

/* The bytes that a suffix stands for, or 0. */
static int64_t unit_of(const char *text)
{
    static const struct {
        const char *name;
        int shift;
    } units[] = {{"", 0},    {"b", 0},    {"byte", 0}, {"bytes", 0}, {"k", 10},
                 {"kb", 10}, {"kib", 10}, {"m", 20},   {"mb", 20},   {"mib", 20},
                 {"g", 30},  {"gb", 30},  {"gib", 30}};

    for (size_t i = 0; i < sizeof units / sizeof *units; i++) {
        size_t length = strlen(units[i].name);

        if (strncasecmp(text, units[i].name, length) == 0 && !*skip_spaces(text + length))
            return INT64_C(1) << units[i].shift;
    }
    return 0;
}

bool ccc_parse_size(const char *text, int64_t *bytes)
{
    int64_t whole, fraction = 0, scale;

    text = skip_spaces(text);
    if (!take_digits(&text, &whole, &scale))
        return false;
    scale = 1;
    if (*text == '.' && (text++, !take_digits(&text, &fraction, &scale) || scale > LARGEST_SCALE))
        return false;

    int64_t unit = unit_of(skip_spaces(text));
    /* "32.000" is more likely a thousands separator than 32 bytes. */
    if (!unit || whole >= CCC_LARGEST_NUMBER / unit || fraction * unit % scale ||
        (unit == 1 && scale > 10))
        return false;
    *bytes = whole * unit + fraction * unit / scale;
    return true;
}
