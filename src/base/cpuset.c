#include "base/cpuset.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

static bool in_range(int cpu)
{
    return cpu >= 0 && cpu < CCC_MAX_CPUS;
}

void ccc_cpuset_add(struct ccc_cpuset *set, int cpu)
{
    if (in_range(cpu))
        set->words[cpu / 64] |= UINT64_C(1) << (cpu % 64);
}

bool ccc_cpuset_has(const struct ccc_cpuset *set, int cpu)
{
    return in_range(cpu) && (set->words[cpu / 64] >> (cpu % 64) & 1);
}

int ccc_cpuset_count(const struct ccc_cpuset *set)
{
    int count = 0;

    for (int i = 0; i < CCC_MAX_CPUS / 64; i++) {
        if (set->words[i])
            count += __builtin_popcountll(set->words[i]);
    }
    return count;
}

void ccc_cpuset_join(struct ccc_cpuset *set, const struct ccc_cpuset *other)
{
    for (int i = 0; i < CCC_MAX_CPUS / 64; i++)
        set->words[i] |= other->words[i];
}

void ccc_cpuset_remove(struct ccc_cpuset *set, const struct ccc_cpuset *other)
{
    for (int i = 0; i < CCC_MAX_CPUS / 64; i++)
        set->words[i] &= ~other->words[i];
}

int ccc_cpuset_next(const struct ccc_cpuset *set, int cpu)
{
    for (cpu++; in_range(cpu); cpu = (cpu / 64 + 1) * 64) {
        uint64_t rest = set->words[cpu / 64] >> (cpu % 64);

        if (rest)
            return cpu + __builtin_ctzll(rest);
    }
    return -1;
}

int ccc_cpuset_first_common(const struct ccc_cpuset *a, const struct ccc_cpuset *b)
{
    for (int i = 0; i < CCC_MAX_CPUS / 64; i++) {
        if (a->words[i] & b->words[i])
            return i * 64 + __builtin_ctzll(a->words[i] & b->words[i]);
    }
    return -1;
}

static const char *skip_spaces(const char *text)
{
    while (isspace((unsigned char)*text))
        text++;
    return text;
}

/* Reads one CPU number and the spaces around it. Returns -1 if there is none. */
static int take_cpu(const char **text)
{
    const char *digits = skip_spaces(*text);
    char *end;

    if (!isdigit((unsigned char)*digits))
        return -1;
    long cpu = strtol(digits, &end, 10);
    *text = skip_spaces(end);
    return cpu < CCC_MAX_CPUS ? (int)cpu : -1;
}

bool ccc_cpuset_parse(struct ccc_cpuset *set, const char *list)
{
    *set = (struct ccc_cpuset){};
    if (!*skip_spaces(list))
        return true;
    for (;; list++) {
        int first = take_cpu(&list);
        int last = first;

        if (*list == '-') {
            list++;
            last = take_cpu(&list);
        }
        if (first < 0 || last < first)
            return false;
        for (int word = first / 64; word <= last / 64; word++) {
            uint64_t from = word == first / 64 ? UINT64_MAX << (first % 64) : UINT64_MAX;
            uint64_t to = word == last / 64 ? UINT64_MAX >> (63 - last % 64) : UINT64_MAX;

            set->words[word] |= from & to;
        }
        if (*list != ',')
            return *list == '\0';
    }
}

void ccc_cpuset_format(const struct ccc_cpuset *set, char list[CCC_CPU_LIST_SIZE])
{
    char *end = list;

    *end = '\0';
    for (int cpu = ccc_cpuset_next(set, -1); cpu >= 0; cpu = ccc_cpuset_next(set, cpu)) {
        int first = cpu;

        while (ccc_cpuset_has(set, cpu + 1))
            cpu++;
        end += sprintf(end, "%s%d", end == list ? "" : ",", first);
        if (cpu > first)
            end += sprintf(end, "-%d", cpu);
    }
}
