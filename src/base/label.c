#include "base/label.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define LONGEST_CPU_LIST 60

struct ccc_label ccc_label(const char *format, ...)
{
    struct ccc_label label;
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(label.text, sizeof label.text, format, arguments);
    va_end(arguments);
    return label;
}

void ccc_label_add(struct ccc_label *list, const char *separator, const char *item)
{
    *list = ccc_label("%s%s%s", list->text, *list->text && *item ? separator : "", item);
}

/* `scaled` is the value times 10^decimals. printf's %f would follow the caller's locale. */
static struct ccc_label decimal_label(int64_t scaled, int decimals, const char *unit)
{
    int64_t power = decimals == 2 ? 100 : decimals == 1 ? 10 : 1;

    if (decimals)
        return ccc_label("%" PRId64 ".%0*d%s", scaled / power, decimals, (int)(scaled % power),
                         unit);
    return ccc_label("%" PRId64 "%s", scaled, unit);
}

struct ccc_label ccc_size_label(int64_t bytes)
{
    static const char *const names[] = {" B", " KiB", " MiB", " GiB"};
    int unit = 3, decimals = 2;

    while (unit > 0 && (bytes >> 10 * unit == 0 || bytes * 100 % (INT64_C(1) << 10 * unit)))
        unit--;
    int64_t scaled = bytes * 100 >> 10 * unit;
    for (; decimals > 0 && scaled % 10 == 0; decimals--)
        scaled /= 10;
    return decimal_label(scaled, decimals, names[unit]);
}

struct ccc_label ccc_number_label(double value)
{
    int decimals = value < 9.995 ? 2 : value < 99.95 ? 1 : 0;

    return decimal_label(llround(fmin(value, 1e18) * pow(10, decimals)), decimals, "");
}

struct ccc_label ccc_time_label(int64_t picoseconds)
{
    return ccc_label("%s ns", ccc_number_label((double)picoseconds / 1000).text);
}

struct ccc_label ccc_duration_label(uint64_t picoseconds)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    double value = (double)picoseconds / 1000;
    int unit = 0;

    for (; value >= 999.5 && unit < 3; unit++)
        value /= 1000;
    return ccc_label("%s %s", ccc_number_label(value).text, units[unit]);
}

struct ccc_label ccc_cpus_label(const struct ccc_cpuset *cpus)
{
    char list[CCC_CPU_LIST_SIZE];
    int count = ccc_cpuset_count(cpus);

    ccc_cpuset_format(cpus, list);
    if (strlen(list) > LONGEST_CPU_LIST) {
        *(char *)memrchr(list, ',', LONGEST_CPU_LIST) = '\0';
        return ccc_label("CPUs %s,... (%d in all)", list, count);
    }
    return count ? ccc_label("CPU%s %s", count > 1 ? "s" : "", list) : ccc_label("all CPUs");
}
