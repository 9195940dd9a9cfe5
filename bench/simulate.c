/*
 * Grades the inference on every core of the catalogue, or on random hierarchies. The seed also
 * chooses the hint: none, the truth, or one of four lies.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "simulator/trial.h"

/* In simulated time. A hierarchy with no exact answer would take minutes to play out. */
#define RANDOM_DEADLINE_MS 500

static void print_note(void *context, enum ccc_note_kind kind, const char *message)
{
    (void)context;
    (void)kind;
    printf("  %s\n", message);
}

static enum sim_grade run(const struct sim_spec *spec, uint64_t seed, bool verbose)
{
    static const char *const grades[] = {"exact", "unknown", "WRONG"};
    struct sim_trial trial = {.spec = spec,
                              .noise = &sim_ordinary_noise,
                              .seed = seed,
                              .hint = (enum sim_hint)(seed % SIM_HINTS),
                              .deadline_ms =
                                  strcmp(spec->name, "random") == 0 ? RANDOM_DEADLINE_MS : 0,
                              .report.note = verbose ? print_note : nullptr};
    enum sim_grade grade = sim_run_trial(&trial);

    printf("%s, seed %llu: %s in %.0f ms", spec->name, (unsigned long long)seed, grades[grade],
           trial.spent_ms);
    for (size_t i = 0; i < 2 && i < trial.core.cache_count; i++) {
        if (*trial.core.caches[i].reason)
            printf("; L%zu: %s", i + 1, trial.core.caches[i].reason);
    }
    putchar('\n');
    fflush(stdout);
    return grade;
}

int main(int argc, char **argv)
{
    unsigned counts[SIM_WRONG + 1] = {};
    bool verbose = argc == 5 && strcmp(argv[4], "--verbose") == 0;

    if (argc != 4 && !verbose) {
        fputs("usage: simulate cores|random|CORE FIRST_SEED LAST_SEED [--verbose]\n", stderr);
        return 2;
    }

    bool random = strcmp(argv[1], "random") == 0;
    for (uint64_t seed = strtoull(argv[2], nullptr, 10); seed <= strtoull(argv[3], nullptr, 10);
         seed++) {
        struct sim_spec spec = sim_random_spec(seed);

        if (random)
            counts[run(&spec, seed, verbose)]++;
        for (int model = 0; model < SIM_MODELS; model++) {
            if (strcmp(argv[1], "cores") == 0 || strcmp(argv[1], sim_catalogue[model].name) == 0)
                counts[run(&sim_catalogue[model], seed, verbose)]++;
        }
    }
    printf("%u exact, %u unknown, %u wrong\n", counts[SIM_EXACT], counts[SIM_UNKNOWN],
           counts[SIM_WRONG]);
    /* Some random hierarchies have no exact answer. Of the cores, one in eight may go without. */
    return counts[SIM_WRONG] || (!random && counts[SIM_EXACT] < 7 * counts[SIM_UNKNOWN]);
}
