/* The shared library, through its public header alone. */
#include <cpucacheconfig.h>
#include <criterion/criterion.h>
#include <fenv.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

static int64_t data(const struct cpucacheconfig *config, int cpu, int level,
                    enum cpucacheconfig_property property)
{
    return cpucacheconfig_cache(config, cpu, level, CPUCACHECONFIG_DATA, property);
}

Test(api, every_property_is_read)
{
    struct cpucacheconfig *config = cpucacheconfig_load(FIXTURES "timed.xml", nullptr);
    const int64_t properties[] = {
        33554432, 16, 64, 2, 8388608, 12000, 1000, 32768, CPUCACHECONFIG_UNKNOWN};
    const int64_t costs[] = {250, 50, 250, 4500, 5000, CPUCACHECONFIG_UNKNOWN};

    cr_assert(config);
    cr_expect_str_eq(cpucacheconfig_cpu_name(config), "Test CPU");
    for (size_t i = 0; i < sizeof properties / sizeof *properties; i++)
        cr_expect_eq(data(config, 1, CPUCACHECONFIG_LAST_LEVEL, (enum cpucacheconfig_property)i),
                     properties[i]);
    for (size_t i = 0; i < sizeof costs / sizeof *costs; i++)
        cr_expect_eq(cpucacheconfig_cost_ps(config, 0, (enum cpucacheconfig_cost)i), costs[i]);
    cr_expect_eq(data(config, 0, CPUCACHECONFIG_MEMORY, CPUCACHECONFIG_LATENCY_PS), 100000);
    cr_expect_eq(data(config, 0, CPUCACHECONFIG_MEMORY, CPUCACHECONFIG_SIZE),
                 CPUCACHECONFIG_UNKNOWN);
    cr_expect_eq(
        cpucacheconfig_cache(config, 0, 1, CPUCACHECONFIG_INSTRUCTION, CPUCACHECONFIG_SIZE), 32768);
    cr_expect_eq(
        cpucacheconfig_cache(config, 0, 2, CPUCACHECONFIG_INSTRUCTION, CPUCACHECONFIG_WAYS), 10);
    cpucacheconfig_free(config);
}

Test(api, a_cpu_chooses_its_kind_of_core)
{
    setenv("CPUCACHECONFIG", FIXTURES "hybrid.xml", 1);
    struct cpucacheconfig *config = cpucacheconfig_find(nullptr);

    cr_assert(config);
    cr_expect_eq(data(config, CPUCACHECONFIG_FASTEST, 1, CPUCACHECONFIG_SIZE), 49152);
    cr_expect_eq(data(config, 2, 1, CPUCACHECONFIG_SIZE), 32768);
    cr_expect_eq(data(config, 2, 3, CPUCACHECONFIG_SIZE), CPUCACHECONFIG_UNKNOWN);
    cr_expect_eq(data(config, 8, 1, CPUCACHECONFIG_SIZE), CPUCACHECONFIG_UNKNOWN);
    cpucacheconfig_free(config);
}

Test(api, kinds_levels_and_sharers_are_listed)
{
    struct cpucacheconfig *hybrid = cpucacheconfig_load(FIXTURES "hybrid.xml", nullptr);
    struct cpucacheconfig *full = cpucacheconfig_load(FIXTURES "full.xml", nullptr);
    int cpus[3] = {0, 0, -7};

    cr_assert(hybrid && full);
    cr_expect_eq(cpucacheconfig_kind_count(hybrid), 2);
    cr_expect_eq(cpucacheconfig_level_count(hybrid, CPUCACHECONFIG_KIND(0)), 2);
    cr_expect_eq(cpucacheconfig_level_count(hybrid, CPUCACHECONFIG_KIND(2)), 0);
    cr_expect_eq(cpucacheconfig_kind_cpus(hybrid, CPUCACHECONFIG_KIND(1), cpus, 2), 4);
    cr_expect(cpus[0] == 4 && cpus[1] == 5 && cpus[2] == -7);
    cr_expect_eq(cpucacheconfig_sharing_cpus(full, 4, 1, CPUCACHECONFIG_DATA, cpus, 3), 2);
    cr_expect(cpus[0] == 1 && cpus[1] == 4);
    cr_expect_eq(cpucacheconfig_sharing_cpus(full, 3, 2, CPUCACHECONFIG_DATA, cpus, 3), 1);
    cr_expect_eq(cpus[0], 3);
    cr_expect_eq(data(full, 2, 1, CPUCACHECONFIG_SHARED_BY), 1);
    cr_expect_eq(data(full, 3, 1, CPUCACHECONFIG_SHARED_BY), 2);
    cpucacheconfig_free(hybrid);
    cpucacheconfig_free(full);
}

Test(api, costs_counts_and_origins_are_read)
{
    struct cpucacheconfig *config = cpucacheconfig_load(FIXTURES "full.xml", nullptr);
    const int64_t counts[] = {2, 3, 2, 2, 8, 448, 16, 5, 60000, 30000, CPUCACHECONFIG_UNKNOWN};
    const int origins[][3] = {
        {1, CPUCACHECONFIG_SIZE, CPUCACHECONFIG_MEASURED},
        {1, CPUCACHECONFIG_LINE, CPUCACHECONFIG_DECLARED},
        {2, CPUCACHECONFIG_WAYS, CPUCACHECONFIG_DOUBTED},
        {4, CPUCACHECONFIG_SIZE, CPUCACHECONFIG_ABSENT},
        {CPUCACHECONFIG_MEMORY, CPUCACHECONFIG_LATENCY_PS, CPUCACHECONFIG_MEASURED},
    };
    int64_t most;

    cr_assert(config);
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
        cr_expect_eq(cpucacheconfig_count(config, 0, (enum cpucacheconfig_quantity)i), counts[i]);
    for (size_t i = 0; i < sizeof origins / sizeof *origins; i++)
        cr_expect_eq((int)cpucacheconfig_cache_origin(config, 0, origins[i][0], CPUCACHECONFIG_DATA,
                                                      (enum cpucacheconfig_property)origins[i][1]),
                     origins[i][2]);
    cr_expect_eq(data(config, 0, CPUCACHECONFIG_MEMORY, CPUCACHECONFIG_WRITE_MB_PER_S), 9000);
    cr_expect_eq(cpucacheconfig_latency_ps(config, 0, CPUCACHECONFIG_SYSTEM_CALL), 60000);
    cr_expect_eq(cpucacheconfig_throughput_ps(config, 0, CPUCACHECONFIG_FLOAT_ADD), 125);
    cr_expect_eq(cpucacheconfig_throughput_ps(config, 9, CPUCACHECONFIG_FLOAT_ADD),
                 CPUCACHECONFIG_UNKNOWN);
    cr_expect_eq(cpucacheconfig_tlb(config, 0, 1, CPUCACHECONFIG_TLB_ENTRIES), 96);
    cr_expect_eq(cpucacheconfig_cost_ps(config, 0, CPUCACHECONFIG_LOADED_LATENCY), 180000);
    cr_expect_eq(cpucacheconfig_node_latency_ps(config, 0, 2), 210000);
    cr_expect_eq(cpucacheconfig_transfer_ps(config, 0, 3, &most), 48000);
    cr_expect_eq(most, 205000);
    cr_expect_str_eq(cpucacheconfig_host(config, "family"), "26");
    cr_expect_eq(cpucacheconfig_disturbed(config, 0), 0);
    cpucacheconfig_free(config);
}

Test(api, declaring_and_looking_up_neither_time_nor_write)
{
    struct cpucacheconfig_error error;
    char folder[] = "/tmp/ccc-api-XXXXXX";

    unsetenv("CPUCACHECONFIG");
    cr_assert(mkdtemp(folder) && chdir(folder) == 0);
    cr_expect_null(cpucacheconfig_look_up(&error));
    cr_expect_eq(error.code, CPUCACHECONFIG_NOT_FOUND);

    struct cpucacheconfig *config = cpucacheconfig_declared(&error);
    cr_expect_eq(rmdir(folder), 0);
    cr_assert(config, "%s", error.message);
    cr_expect_eq(cpucacheconfig_cost_ps(config, CPUCACHECONFIG_FASTEST, CPUCACHECONFIG_CYCLE),
                 CPUCACHECONFIG_UNKNOWN);
    cr_expect_eq(cpucacheconfig_cache_origin(config, CPUCACHECONFIG_FASTEST, 1, CPUCACHECONFIG_DATA,
                                             CPUCACHECONFIG_LINE),
                 CPUCACHECONFIG_DECLARED);
    cpucacheconfig_free(config);
}

Test(api, a_measurement_is_saved_and_loaded)
{
    struct cpucacheconfig_error error;
    struct cpucacheconfig *measured = cpucacheconfig_measure(&error);
    char path[] = "/tmp/ccc-api-XXXXXX";

    cr_assert(measured, "%s", error.message);
    cr_assert_eq(close(mkstemp(path)), 0);
    cr_expect_eq(cpucacheconfig_save(measured, path, &error), 0);

    struct cpucacheconfig *loaded = cpucacheconfig_load(path, &error);
    unlink(path);
    cr_assert(loaded, "%s", error.message);
    cr_expect_eq(data(loaded, CPUCACHECONFIG_FASTEST, 1, CPUCACHECONFIG_LINE),
                 data(measured, CPUCACHECONFIG_FASTEST, 1, CPUCACHECONFIG_LINE));
    cr_expect_eq(cpucacheconfig_save(loaded, "/nonexistent/out.xml", &error), -1);
    cr_expect(strstr(error.message, "/nonexistent/out.xml"));
    cr_expect_eq(error.code, CPUCACHECONFIG_SYSTEM_ERROR);
    cr_expect_null(cpucacheconfig_load(FIXTURES "cpuid.txt", &error));
    cr_expect_eq(error.code, CPUCACHECONFIG_INVALID_FILE);
    cr_expect_null(cpucacheconfig_load("/nonexistent/in.xml", &error));
    cr_expect(strstr(error.message, "/nonexistent/in.xml"));
    cr_expect_eq(error.code, CPUCACHECONFIG_NOT_FOUND);
    cpucacheconfig_free(loaded);
    cpucacheconfig_free(measured);
    cpucacheconfig_free(nullptr);
}

static void *measure_with_traps_on(void *unused)
{
    (void)unused;
    feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
    int traps = fegetexcept();

    cpucacheconfig_free(cpucacheconfig_load(FIXTURES "timed.xml", nullptr));
    struct cpucacheconfig *config = cpucacheconfig_measure(nullptr);
    return fegetexcept() == traps ? config : nullptr;
}

Test(api, a_small_stack_and_floating_point_traps_do_no_harm)
{
    pthread_attr_t attributes;
    pthread_t thread;
    void *config;

    pthread_attr_init(&attributes);
    if (pthread_attr_setstacksize(&attributes, 32 << 10) != 0) /* below arm64's minimum */
        pthread_attr_setstacksize(&attributes, (size_t)PTHREAD_STACK_MIN);
    cr_assert_eq(pthread_create(&thread, &attributes, measure_with_traps_on, nullptr), 0);
    cr_assert_eq(pthread_join(thread, &config), 0);
    cr_expect(config);
    cpucacheconfig_free(config);
}
