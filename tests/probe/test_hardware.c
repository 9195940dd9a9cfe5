/* The real kernels do what they say. Nothing here depends on how long they take. */
#include <criterion/criterion.h>
#include <math.h>

#include "arch/arch.h"
#include "base/affinity.h"
#include "probe/hardware.h"
#include "probe/speed/latency.h"
#include "probe/timing.h"

Test(kernels, a_chase_follows_exactly_that_many_links)
{
    uintptr_t ring[7];
    const char *base = (const char *)ring;

    for (uint32_t i = 0; i < 7; i++)
        ring[i] = ccc_arch_link(base, (uint32_t)((i + 3) % 7 * sizeof *ring));
    for (uint32_t loads = 1; loads < 30; loads++)
        cr_expect_eq(ccc_arch_chase(base, ccc_arch_link(base, 0), loads),
                     ccc_arch_link(base, (uint32_t)(3 * loads % 7 * sizeof *ring)));
}

Test(kernels, a_write_covers_its_range_and_no_more)
{
    struct ccc_arch_kernels kernels = ccc_arch_choose_kernels();
    _Alignas(CCC_ARCH_CHUNK) static uint64_t words[4 * CCC_ARCH_CHUNK / 8];
    size_t chunk = CCC_ARCH_CHUNK / 8;

    kernels.write((char *)(words + chunk), 2 * CCC_ARCH_CHUNK, 2);
    kernels.read((char *)words, sizeof words, 2);
    if (kernels.flush)
        kernels.flush((char *)words, (uint32_t[]){0, CCC_ARCH_CHUNK}, 2);
    for (size_t i = 0; i < 4 * chunk; i++)
        cr_assert_eq(words[i] != 0, i >= chunk && i < 3 * chunk, "word %zu", i);
}

Test(rig, every_pattern_takes_a_positive_time)
{
    struct ccc_rig *rig = ccc_hardware_open(8 << 20);
    struct ccc_prober prober;

    cr_assert(rig && ccc_prober_open(&prober, rig, 1));
    ccc_shuffle_blocks(&prober, 100);
    cr_expect_gt(ccc_swept_sample(&prober, prober.blocks, 100), 0);
    cr_expect_gt(ccc_l1_sample(&prober), 0);
    if (rig->can_flush)
        cr_expect_gt(ccc_memory_sample(&prober, CCC_MAX_RINGS), 0);
    for (int kernel = 0; kernel < CCC_KERNEL_COUNT; kernel++)
        cr_expect_gt(rig->compute(rig, (enum ccc_kernel)kernel, 1000), 0);
    for (int motion = 0; motion <= CCC_WRITE; motion++)
        cr_expect_gt(rig->stream(rig, &(struct ccc_stream){(enum ccc_motion)motion, rig->arena_size,
                                                           256, rig->can_flush, 1}),
                     0);
    cr_expect(isfinite(rig->tick_ps) && rig->tick_ps > 0);
    ccc_prober_close(&prober);
    ccc_hardware_close(rig);
}

Test(timing, restores_the_affinity)
{
    struct ccc_cpuset before, after;
    struct ccc_core core;

    cr_assert(ccc_affinity_get(&before));
    ccc_time_core(&(struct ccc_timing_request){.cpu = ccc_cpuset_next(&before, -1)}, &core,
                  &(struct ccc_report){0});
    cr_assert(ccc_affinity_get(&after));
    cr_expect_arr_eq(&before, &after, sizeof before);
}
