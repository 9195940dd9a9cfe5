#include "probe/hardware/headroom.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/count.h"

/* The two versions of the memory controller. */
static const struct version {
    const char *marker; /* what comes before the path in /proc/self/cgroup */
    const char *mount;
    const char *limits[2];
    const char *usage;
    const char *reclaimable; /* its key in memory.stat */
} versions[] = {
    {"0::", "/sys/fs/cgroup", {"memory.max", "memory.high"}, "memory.current", "inactive_file "},
    {":memory:",
     "/sys/fs/cgroup/memory",
     {"memory.limit_in_bytes"},
     "memory.usage_in_bytes",
     "total_inactive_file "},
};

static FILE *open_in(const char *folder, const char *name)
{
    char path[PATH_MAX];

    return snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX ? fopen(path, "re")
                                                                         : nullptr;
}

/* The number on the first line that starts with `key`. */
static int64_t read_number(const char *folder, const char *name, const char *key, int64_t otherwise)
{
    FILE *file = open_in(folder, name);
    char line[128], *end = nullptr;
    int64_t number = 0;

    if (!file)
        return otherwise;
    while (!end && fgets(line, sizeof line, file)) {
        if (strncmp(line, key, strlen(key)) == 0)
            number = strtoll(line + strlen(key), &end, 10);
    }
    fclose(file);
    return end && end > line + strlen(key) ? number : otherwise;
}

static int64_t least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static int64_t group_headroom(const char *folder, const struct version *version)
{
    int64_t limit = INT64_MAX;

    for (size_t i = 0; i < CCC_COUNT(version->limits) && version->limits[i]; i++)
        limit = least(limit, read_number(folder, version->limits[i], "", INT64_MAX));
    /* Version 1 writes no limit as a huge number. */
    if (limit > INT64_MAX / 2)
        return INT64_MAX;
    return limit - read_number(folder, version->usage, "", 0) +
           read_number(folder, "memory.stat", version->reclaimable, 0);
}

/* A container may see its own group at the top of the mount, under none of the path's names. */
static int64_t headroom_along(const char *root, const struct version *version, char *path)
{
    int64_t headroom = INT64_MAX;
    char folder[PATH_MAX];

    for (char *end = path + strcspn(path, "\n"); end; end = strrchr(path, '/')) {
        *end = '\0';
        snprintf(folder, sizeof folder, "%s%s%s", root, version->mount, path);
        headroom = least(headroom, group_headroom(folder, version));
    }
    return headroom;
}

int64_t ccc_memory_headroom(const char *root)
{
    int64_t kib = read_number(root, "proc/meminfo", "MemAvailable:", -1);
    int64_t headroom = kib < 0 ? INT64_MAX : kib * 1024;
    FILE *groups = open_in(root, "proc/self/cgroup");
    char *line = nullptr;
    size_t size = 0;

    if (!groups)
        return headroom;
    while (getline(&line, &size, groups) > 0) {
        for (const struct version *version = versions; version < versions + CCC_COUNT(versions);
             version++) {
            char *marker = strstr(line, version->marker);

            if (marker)
                headroom = least(headroom,
                                 headroom_along(root, version, marker + strlen(version->marker)));
        }
    }
    free(line);
    fclose(groups);
    return headroom > 0 ? headroom : 0;
}
