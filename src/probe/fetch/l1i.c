/*
 * Sorts blocks of code into colours: those whose lines at one offset share a set. The smallest
 * ring of one colour that overflows gives the ways, and ways times colours times a block the size.
 */
#include "probe/fetch/l1i.h"

#include <math.h>
#include <string.h>

#include "arch/fetch.h"
#include "probe/fetch/step.h"
#include "probe/hint.h"
#include "probe/speed/reason.h"

/* CPU time, with waiting for calm. One colour takes 3 ms, and eight on a coarse timer 200. */
#define BUDGET_MS 300.0
/* Enough for one attempt on most cores, where there is a declaration to fall back on. */
#define HURRIED_BUDGET_MS 25.0
#define ATTEMPTS 4
#define MOST_COLOURS 16
/* So many blocks miss half of the colours by chance only once in a million times. */
#define FEWEST_BLOCKS 20
/* Up to its ways, a set adds under this share of the least that a miss can. */
#define FLAT 0.4
/* At twice its ways, a set misses at least 80% of the time. Far more can then not cost much more.
 */
#define SATURATED 0.65
/* Far more is this many times the size that was found, and more than any x86 core holds. */
#define FAR_BEYOND 4
#define FEWEST_FAR_BLOCKS 48
/* Samples of a miss are taken until the highest two are within this share of each other. */
#define FEWEST_SAMPLES 6
#define MOST_SAMPLES 16
#define REPEATED 0.88
/* Sparse code may lose the op cache as well, which costs less than the miss itself. */
#define MOST_DECODING 2
/* With half of the lines in the next set, at most half miss, since the core may fetch ahead. */
#define RELIEVED 0.7
#define UNRELIEVED 0.8
#define LONGEST_LINE 256

struct blocks {
    size_t count;
    uint32_t at[CCC_MAX_CODE_BLOCKS];
};

struct search {
    struct ccc_prober *prober;
    const struct ccc_core *core;
    struct blocks all;
    struct blocks unsorted; /* they fit together */
    size_t ways;
    size_t colour_count;
    struct blocks colours[MOST_COLOURS];
    struct ccc_geometry geometry;
    int64_t miss_ps;
};

static bool overflows_with(const struct search *search, const uint32_t *blocks, size_t count,
                           uint32_t block, enum ccc_effort effort)
{
    uint32_t ring[CCC_MAX_CODE_BLOCKS];

    memcpy(ring, blocks, count * sizeof *ring);
    ring[count] = block;
    return ccc_last_overflows(search->prober, search->core, ring, count + 1, effort);
}

static bool joins_a_colour(struct search *search, uint32_t block, enum ccc_effort effort)
{
    for (struct blocks *colour = search->colours; colour < search->colours + search->colour_count;
         colour++) {
        if (overflows_with(search, colour->at, search->ways, block, effort)) {
            colour->at[colour->count++] = block;
            return true;
        }
    }
    return false;
}

/* Noise may have kept a block from its colour. */
static bool sort_the_rest(struct search *search)
{
    struct blocks *unsorted = &search->unsorted;

    while (unsorted->count && joins_a_colour(search, unsorted->at[unsorted->count - 1], CCC_PROOF))
        unsorted->count--;
    return !unsorted->count;
}

/* `block` overflows the unsorted ones. Those without which it does not have its colour. */
static const char *add_colour(struct search *search, uint32_t block)
{
    struct blocks *unsorted = &search->unsorted, others = {}, colour = {};

    for (size_t i = 0; i < unsorted->count; i++) {
        ccc_swap(&unsorted->at[0], &unsorted->at[i]);
        struct blocks *group =
            overflows_with(search, unsorted->at + 1, unsorted->count - 1, block, CCC_SEARCH)
                ? &others
                : &colour;

        group->at[group->count++] = unsorted->at[0];
    }
    /* Two lines that evict each other have one hash in a way predictor. The block is left out. */
    if (colour.count == 1)
        return nullptr;
    if (!colour.count || search->colour_count == MOST_COLOURS ||
        (search->ways && colour.count != search->ways))
        return "its sets seem to differ in their ways";
    search->ways = colour.count;
    colour.at[colour.count++] = block;
    search->colours[search->colour_count++] = colour;
    *unsorted = others;
    return nullptr;
}

/* Each of these returns the reason why it failed, or null. */
static const char *find_colours(struct search *search)
{
    struct blocks *unsorted = &search->unsorted;

    for (size_t i = 0; i < search->all.count; i++) {
        uint32_t block = search->all.at[i];
        const char *failure = nullptr;

        if (joins_a_colour(search, block, CCC_SEARCH)) {
            if (i >= FEWEST_BLOCKS && search->colours[0].count >= 2 * search->ways &&
                sort_the_rest(search))
                break;
        } else if (overflows_with(search, unsorted->at, unsorted->count, block, CCC_SEARCH) &&
                   overflows_with(search, unsorted->at, unsorted->count, block, CCC_PROOF)) {
            if ((failure = add_colour(search, block)))
                return failure;
        } else {
            unsorted->at[unsorted->count++] = block;
        }
    }
    if (!search->colour_count)
        return "no ring of code slowed down at the same length when dense and when sparse";
    if (!sort_the_rest(search) || (search->colour_count & (search->colour_count - 1)) ||
        search->colours[0].count < 2 * search->ways)
        return "the blocks of code did not sort into colours";
    return nullptr;
}

static double rise(const struct search *search, struct ccc_code_ring ring)
{
    return ccc_code_rise(search->prober, search->core, &ring, search->ways, CCC_SEARCH);
}

/* What it adds to fill a set twice over, with every other line moved up by this much. */
static double doubling(const struct search *search, enum ccc_density density, uint32_t moved_by)
{
    return rise(search,
                (struct ccc_code_ring){search->colours->at, 2 * search->ways, density, moved_by});
}

/* Another thread may hold a way for a while, so the proof starts after a rest. */
static const char *prove_colours(struct search *search)
{
    struct blocks *colours = search->colours;
    size_t ways = search->ways;

    /* Any blocks of a colour must do, not just those that happened to fit together. */
    ccc_shuffle(&search->prober->random, colours->at, colours->count);
    search->prober->rig->rest(search->prober->rig);
    if (!ccc_last_overflows(search->prober, search->core, colours->at, ways + 1, CCC_PROOF) ||
        ccc_last_overflows(search->prober, search->core, colours->at, ways, CCC_PROOF))
        return "the step in time did not stay at one length of ring";
    if (!(ccc_code_rise(search->prober, search->core,
                        &(struct ccc_code_ring){colours->at, ways, CCC_DENSE, 0}, (ways + 1) / 2,
                        CCC_PROOF) < FLAT * ccc_least_fetch_miss_ps(search->core)))
        return "code slowed down before a set was full";
    for (size_t later = 1; later < search->colour_count; later++) {
        for (size_t earlier = 0; earlier < later; earlier++) {
            if (overflows_with(search, colours[later].at, ways, colours[earlier].at[0], CCC_PROOF))
                return "two colours turned out to be one";
        }
    }
    return nullptr;
}

/* What it adds to fill every colour's set far beyond its ways. */
static double overfilling(const struct search *search)
{
    size_t count =
        (size_t)fmax(FAR_BEYOND * (double)(search->ways * search->colour_count), FEWEST_FAR_BLOCKS);

    struct blocks far = search->colours[0];

    /* The ring that fits comes first. */
    far.count = search->ways;
    for (size_t i = 0; i < search->all.count && far.count < count; i++) {
        size_t seen = 0;

        while (seen < search->ways && far.at[seen] != search->all.at[i])
            seen++;
        if (seen == search->ways)
            far.at[far.count++] = search->all.at[i];
    }
    return rise(search, (struct ccc_code_ring){far.at, far.count, CCC_DENSE, 0});
}

static double dense_doubling(const struct search *search)
{
    return doubling(search, CCC_DENSE, 0);
}

/* Samples err low, since predictors slow some controls at every offset. NAN if none repeats. */
static double usual(struct search *search, double (*time)(const struct search *search))
{
    double highest = 0, second = 0;

    for (int i = 1; i <= MOST_SAMPLES; i++) {
        ccc_shuffle(&search->prober->random, search->colours->at, search->colours->count);

        double sample = time(search);
        second = fmax(second, fmin(highest, sample));
        highest = fmax(highest, sample);
        if (i >= FEWEST_SAMPLES && second >= REPEATED * highest)
            return second;
    }
    return NAN;
}

/* An op cache can step at one length at both densities too, but another step then follows. */
static const char *find_miss(struct search *search, double doubled_ps)
{
    double miss_ps = usual(search, overfilling);

    /* Each can read low: a doubled set keeps some lines, and a long control leaves the op cache. */
    search->miss_ps = ccc_rounded(fmax(miss_ps, doubled_ps));
    return doubled_ps >= ccc_least_fetch_miss_ps(search->core) &&
                   doubled_ps >= SATURATED * miss_ps &&
                   doubling(search, CCC_SPARSE, 0) < MOST_DECODING * doubled_ps
               ? nullptr
               : "the step in time was not that of a miss to the next level";
}

/* Noise adds time, so a distance that relieves nothing must do so again after a rest. */
static bool stays_in_line(struct search *search, uint32_t distance, double doubled_ps)
{
    struct ccc_code_ring moved = {search->colours->at, 2 * search->ways, CCC_DENSE, distance};

    search->prober->rig->rest(search->prober->rig);
    doubled_ps = fmax(doubled_ps, usual(search, dense_doubling));
    return ccc_code_rise(search->prober, search->core, &moved, search->ways, CCC_PROOF) >
           UNRELIEVED * doubled_ps;
}

/* The line is the least distance that moves a line to another set. Half a block must do so too. */
static const char *find_line(struct search *search, double doubled_ps)
{
    size_t ways = search->ways;

    if (!(doubling(search, CCC_DENSE, CCC_BLOCK / 2) < RELIEVED * doubled_ps))
        return "a way seems smaller than a page";
    for (uint32_t line = CCC_ARCH_SLOT; line <= LONGEST_LINE; line *= 2) {
        double left = doubling(search, CCC_DENSE, line) / doubled_ps;

        if (left < RELIEVED) {
            search->geometry = (struct ccc_geometry){
                (int64_t)(ways * search->colour_count * CCC_BLOCK), (int64_t)ways, line};
            return nullptr;
        }
        if (!(left > UNRELIEVED) || !stays_in_line(search, line, doubled_ps))
            break;
    }
    return "no distance clearly moved a line to another set";
}

static const char *attempt(struct search *search)
{
    search->ways = search->colour_count = search->unsorted.count = 0;
    /* Neighbouring blocks suffer least from predictors that hash addresses. */
    size_t first = ccc_random(&search->prober->random, search->all.count);

    for (size_t i = 0; i < search->all.count; i++)
        search->all.at[i] = (uint32_t)((first + i) % search->all.count * CCC_BLOCK);

    const char *failure = find_colours(search);
    if (failure || (failure = prove_colours(search)))
        return failure;

    double doubled_ps = usual(search, dense_doubling);
    failure = find_miss(search, doubled_ps);
    return failure ? failure : find_line(search, doubled_ps);
}

/* `contradicted` tells whether any attempt found something else than what is expected. */
static const char *search_repeatedly(struct search *search, struct ccc_geometry expected,
                                     bool *contradicted)
{
    const char *failure = nullptr;

    ccc_allow(search->prober,
              ccc_known(expected.size) && !search->prober->patient ? HURRIED_BUDGET_MS : BUDGET_MS);
    for (int i = 0; i < ATTEMPTS; i++) {
        failure = attempt(search);
        if (ccc_out_of_time(search->prober))
            return "the search ran out of time";
        if (failure)
            continue;
        if (!ccc_geometry_conflicts(&expected, &search->geometry))
            return nullptr;
        if (!*contradicted)
            ccc_allow(search->prober, BUDGET_MS);
        *contradicted = true;
        expected = search->geometry;
        failure = "a result that contradicts the declaration did not repeat";
    }
    return failure;
}

void ccc_time_l1i(struct ccc_prober *prober, const struct ccc_core *declared, struct ccc_core *core)
{
    const struct ccc_cache *hint =
        declared ? ccc_core_cache(declared, 1, CCC_INSTRUCTION) : nullptr;
    struct search search = {.prober = prober, .core = core};
    const char *failure = "this architecture, or its shadow stack, allows no mispredicted return";
    bool contradicted = false;

    search.all.count =
        (size_t)fmin((double)prober->rig->code_size / CCC_BLOCK, CCC_MAX_CODE_BLOCKS);
    if (core->disturbed)
        failure = "the core was not calm";
    else if (search.all.count)
        failure =
            search_repeatedly(&search, hint ? hint->geometry : CCC_NO_GEOMETRY, &contradicted);
    if (!failure && hint)
        failure = ccc_suspect_share(&search.geometry, &hint->geometry);

    /* Without a result or a declaration, nothing shows that there is such a cache. */
    struct ccc_cache *cache =
        !failure || hint ? ccc_core_add_cache(core, 1, CCC_INSTRUCTION) : nullptr;
    if (!cache) {
        ccc_add_reason(core, "L1i", failure);
    } else if (failure) {
        ccc_set_text(cache->reason, failure);
        cache->doubted = contradicted;
    } else {
        cache->geometry = search.geometry;
        cache->miss_ps = search.miss_ps;
    }
}
