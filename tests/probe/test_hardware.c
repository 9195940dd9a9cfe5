/* The real kernels do what they say. Nothing here depends on how long they take. */
#include <criterion/criterion.h>
#include <math.h>

#include "arch/arch.h"
#include "base/affinity.h"
#include "probe/hardware/hardware.h"
#include "probe/speed/latency.h"
#include "probe/speed/nodes.h"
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
    alignas(CCC_ARCH_CHUNK) static uint64_t words[4 * CCC_ARCH_CHUNK / 8];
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
    struct ccc_hardware hardware;
    struct ccc_rig *rig = &hardware.rig;
    struct ccc_prober prober;

    cr_assert(ccc_hardware_open(&hardware, 8 << 20) && ccc_prober_open(&prober, rig, 1));
    ccc_shuffle_blocks(&prober, 100);
    cr_expect_gt(ccc_swept_sample(&prober, 100 * CCC_BLOCK, 0), 0);
    cr_expect_gt(ccc_l1_sample(&prober), 0);
    if (rig->can_flush)
        cr_expect_gt(ccc_memory_sample(&prober, CCC_MAX_RINGS), 0);
    for (int kernel = 0; kernel < CCC_KERNEL_COUNT; kernel++)
        cr_expect_gt(rig->compute(rig, (enum ccc_kernel)kernel, 1000), 0);
    for (int motion = 0; motion <= CCC_WRITE; motion++)
        cr_expect_gt(rig->stream(rig, &(struct ccc_stream){(enum ccc_motion)motion, rig->arena_size,
                                                           256, rig->can_flush, 1, 0}),
                     0);
    cr_expect_gt(rig->walk(rig, (uint32_t[]){2, 0, 1}, 3, true), 0);
    if (rig->code_size)
        cr_expect_gt(rig->fetch(rig, (uint32_t[]){0, (uint32_t)rig->code_size - 16}, 2, 3), 0);
    if (rig->can_flush)
        cr_expect_gt(rig->chase_apart(
                         rig,
                         &(struct ccc_chase){.offsets = (uint32_t[]){0, 64, 128, 192}, .count = 4},
                         CCC_ARCH_FILLER_LIMIT - CCC_ARCH_FILLER_STEP),
                     0);
    cr_expect(isfinite(rig->tick_ps) && rig->tick_ps > 0);
    ccc_prober_close(&prober);
    ccc_hardware_close(&hardware);
}

Test(rig, does_no_work_after_the_deadline)
{
    struct ccc_hardware hardware;
    struct ccc_rig *rig = &hardware.rig;

    cr_assert(ccc_hardware_open(&hardware, 8 << 20));
    hardware.timer.started_wall_ms -= 10000;
    rig->chase(rig, &(struct ccc_chase){.offsets = (uint32_t[]){0}, .count = 1, .loads = SIZE_MAX});
    rig->stream(rig, &(struct ccc_stream){.bytes = CCC_BLOCK, .stride = 64, .laps = SIZE_MAX});
    rig->compute(rig, CCC_DEPENDENT_ADDS, SIZE_MAX);
    cr_expect_eq(hardware.arena.backed, 0);
    cr_expect(isinf(rig->spent_ms(rig)));
    ccc_hardware_close(&hardware);
}

Test(nodes, each_gets_a_latency)
{
    struct ccc_hardware hardware;
    struct ccc_prober prober;
    struct ccc_core core;

    ccc_core_init(&core);
    cr_assert(ccc_hardware_open(&hardware, 8 << 20) && ccc_prober_open(&prober, &hardware.rig, 1));
    ccc_time_nodes(&prober, &core);
    cr_expect(core.node_count || *core.reason);
    for (size_t i = 0; i < core.node_count; i++) {
        cr_log_info("node %d: %d ps", (int)core.nodes[i].node, (int)core.nodes[i].latency_ps);
        cr_expect_gt(core.nodes[i].latency_ps, 0);
        cr_expect(i == 0 || core.nodes[i].node != core.nodes[i - 1].node);
    }
    ccc_prober_close(&prober);
    ccc_hardware_close(&hardware);
}

Test(timing, restores_the_affinity)
{
    struct ccc_cpuset before, after;
    struct ccc_core core;

    cr_assert(ccc_affinity_get(&before));
    ccc_time_core(&(struct ccc_timing_request){.cpu = ccc_cpuset_next(&before, -1)}, &core,
                  &(struct ccc_report){});
    cr_assert(ccc_affinity_get(&after));
    cr_expect_arr_eq(&before, &after, sizeof before);
}
