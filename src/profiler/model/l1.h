/*
 * The first data cache. Every access asks it, so a hash table finds a line without a search of its
 * set. Like a real one it only approximates LRU, here by giving a used line a second chance.
 */
#ifndef CCC_PROFILER_MODEL_L1_H
#define CCC_PROFILER_MODEL_L1_H

#include "profiler/model/parameters.h"

#define CCC_L1_BUCKETS 4096

struct ccc_line {
    uint64_t number;
    uint64_t arrival;
    struct ccc_line *next; /* in its bucket */
    uint32_t mapped_until; /* its page leaves the first TLB when that has had so many misses */
    uint8_t set;           /* its low bits */
    uint8_t source;        /* the level that it came from */
    bool used, dirty;
};

struct ccc_l1 {
    uint32_t line_shift, sets, ways;
    struct ccc_line *lines;
    uint8_t *hands;      /* the next way to ask in each set */
    struct ccc_line end; /* of every bucket; it and empty lines have a number that no address has */
    struct ccc_line *buckets[CCC_L1_BUCKETS];
};

void ccc_l1_open(struct ccc_l1 *l1, struct ccc_shape shape);
void ccc_l1_close(struct ccc_l1 *l1);

/* Takes a line out of the table, and returns it or the end. */
static inline struct ccc_line *ccc_l1_take(struct ccc_l1 *l1, uint64_t number)
{
    struct ccc_line **link = &l1->buckets[number % CCC_L1_BUCKETS];

    l1->end.number = number;
    while ((*link)->number != number)
        link = &(*link)->next;
    l1->end.number = UINT64_MAX;

    struct ccc_line *line = *link;
    *link = line->next;
    return line;
}

/* The line, now first in its bucket. If it has just replaced another, its other members are that
 * one's. */
static inline struct ccc_line *ccc_l1_touch(struct ccc_l1 *l1, uint64_t number, bool *hit)
{
    struct ccc_line *line = ccc_l1_take(l1, number),
                    **bucket = &l1->buckets[number % CCC_L1_BUCKETS];

    if (!(*hit = line != &l1->end)) {
        size_t set =
            (size_t)(l1->sets & (l1->sets - 1) ? number % l1->sets : number & (l1->sets - 1));
        uint32_t hand = l1->hands[set];

        for (bool spared = true; spared; hand = hand + 1 < l1->ways ? hand + 1 : 0) {
            line = &l1->lines[set * l1->ways + hand];
            spared = line->used;
            line->used = false;
        }
        l1->hands[set] = (uint8_t)hand;
        ccc_l1_take(l1, line->number);
        line->number = number;
    }
    line->used = *hit;
    line->next = *bucket;
    return *bucket = line;
}

#endif
