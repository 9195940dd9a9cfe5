/* How much memory is left, from made-up /proc and /sys. */
#include <criterion/criterion.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "probe/hardware/headroom.h"

#define MIB (INT64_C(1) << 20)

static char root[] = "/tmp/headroom-XXXXXX";

static void make_root(void)
{
    cr_assert(mkdtemp(root));
}

static int remove_one(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static void remove_root(void)
{
    nftw(root, remove_one, 8, FTW_DEPTH | FTW_PHYS);
}

static void put(const char *name, const char *text)
{
    char path[256];

    snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *slash = path + sizeof root; (slash = strchr(slash, '/')); *slash++ = '/') {
        *slash = '\0';
        mkdir(path, 0700);
    }
    FILE *file = fopen(path, "w");

    cr_assert(file);
    fputs(text, file);
    fclose(file);
}

TestSuite(headroom, .init = make_root, .fini = remove_root);

Test(headroom, is_the_available_memory_without_a_limit)
{
    cr_expect_eq(ccc_memory_headroom(root), INT64_MAX);
    put("proc/meminfo", "MemTotal: 8192 kB\nMemFree: 1024 kB\nMemAvailable:   4096 kB\n");
    put("proc/self/cgroup", "4:memory:/\n0::/job\n");
    put("sys/fs/cgroup/job/memory.max", "max\n");
    put("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
    cr_expect_eq(ccc_memory_headroom(root), 4 * MIB);
}

Test(headroom, is_that_of_the_fullest_group_with_its_idle_files)
{
    put("proc/self/cgroup", "0::/pod/job\n");
    put("sys/fs/cgroup/pod/job/memory.max", "134217728\n");
    cr_expect_eq(ccc_memory_headroom(root), 128 * MIB);
    put("sys/fs/cgroup/pod/memory.high", "268435456\n");
    put("sys/fs/cgroup/pod/memory.current", "266338304\n");
    put("sys/fs/cgroup/pod/memory.stat", "anon 5\ninactive_file 1048576\n");
    cr_expect_eq(ccc_memory_headroom(root), 3 * MIB);
    put("sys/fs/cgroup/pod/memory.current", "566338304\n");
    cr_expect_eq(ccc_memory_headroom(root), 0);
}

Test(headroom, finds_a_version_1_group_that_a_container_sees_at_the_top)
{
    put("proc/self/cgroup", "5:cpu,cpuacct:/docker/abc\n4:memory:/docker/abc\n");
    put("sys/fs/cgroup/memory/memory.limit_in_bytes", "134217728\n");
    put("sys/fs/cgroup/memory/memory.usage_in_bytes", "8388608\n");
    cr_expect_eq(ccc_memory_headroom(root), 120 * MIB);
}
