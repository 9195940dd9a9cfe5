#include "profiler/model/predictor.h"

/* Weights learn until their sum is this sure, and stop short of overflowing. */
#define MARGIN 10
#define HEAVIEST 31
#define BITS_FOR_A_TARGET 4

static uint64_t context(const struct ccc_predictor *predictor, uint64_t site, int length)
{
    uint64_t path = predictor->path & UINT64_MAX >> (64 - length);

    return ccc_scatter(site ^ (path << 20 | path >> 44));
}

static int8_t nudged(int weight, int step)
{
    return (int8_t)((unsigned)(weight + step + HEAVIEST) <= 2 * HEAVIEST ? weight + step : weight);
}

bool ccc_predict_direction(struct ccc_predictor *predictor, struct ccc_branch *branch,
                           uint64_t site, bool taken)
{
    static const int lengths[CCC_WEIGHT_TABLES] = {6, 18, 64};
    int8_t *weights[CCC_WEIGHT_TABLES];
    int sum = 2 * branch->bias - 1, sign = 2 * taken - 1;

#pragma GCC unroll 4
    for (int i = 0; i < CCC_WEIGHT_TABLES; i++) {
        weights[i] =
            &predictor->weights[i][context(predictor, site, lengths[i]) >> (64 - CCC_WEIGHT_BITS)];
        sum += 2 * *weights[i];
    }
    predictor->path = predictor->path << 1 | taken;
    if (sum * sign > 2 * MARGIN)
        return true;
    branch->bias = nudged(branch->bias, sign);
#pragma GCC unroll 4
    for (int i = 0; i < CCC_WEIGHT_TABLES; i++)
        *weights[i] = nudged(*weights[i], sign);
    return sum * sign > 0;
}

/* An entry is a tag and a hash of the target. A table learns only what the shorter ones got wrong.
 */
bool ccc_predict_target(struct ccc_predictor *predictor, const struct ccc_branch *branch,
                        uint64_t site, uint64_t target)
{
    static const int lengths[CCC_TARGET_TABLES] = {12, 64};
    uint16_t hash = (uint16_t)(ccc_scatter(target) >> 48);
    bool right = branch->last_target == target;

    for (int i = 0; i < CCC_TARGET_TABLES; i++) {
        uint64_t key = context(predictor, site, lengths[i]);
        uint32_t *entry = &predictor->targets[i][key >> (64 - CCC_TARGET_BITS)];
        uint32_t tag = (uint32_t)(key >> 16) & 0xffff0000;
        bool known = (*entry & 0xffff0000) == tag, learns = known || !right;

        right = known ? *entry == (tag | hash) : right;
        *entry = learns ? tag | hash : *entry;
    }
    predictor->path = predictor->path << BITS_FOR_A_TARGET ^ hash >> 8;
    return right;
}
