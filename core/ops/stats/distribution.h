/*
 * The exact distribution of sizes or counts; {0} is an empty one. Values that add up to n cannot
 * be more than about sqrt(2n) different ones, so it stays small however many it is given.
 */
#ifndef HF_OPS_STATS_DISTRIBUTION_H
#define HF_OPS_STATS_DISTRIBUTION_H

#include "core/base/array.h"

#define HF_DENSE_VALUES 512

typedef struct {
    uint64_t value, count;
} hf_frequency;

typedef struct {
    uint64_t dense[HF_DENSE_VALUES]; /* how often each small value was added */
    HF_ARRAY(hf_frequency) listed;   /* the larger ones; once settled, all of them, ascending */
    size_t compacted;
    bool failed;

    /* From hf_distribution_settle. */
    uint64_t count, sum, min, max;
} hf_distribution;

void hf_distribution_add_listed(hf_distribution *distribution, hf_frequency frequency);

static inline void hf_distribution_add(hf_distribution *distribution, uint64_t value)
{
    if (value < HF_DENSE_VALUES)
        distribution->dense[value]++;
    else
        hf_distribution_add_listed(distribution, (hf_frequency){value, 1});
}

/* Moves the values of `part` to `total`. */
void hf_distribution_absorb(hf_distribution *total, hf_distribution *part);
/* Reports an addition that ran out of memory. What follows needs a settled distribution. */
hf_status hf_distribution_settle(hf_distribution *distribution, hf_error *err);

/* The value at this position, counted from 0, among all in ascending order. */
uint64_t hf_distribution_at(const hf_distribution *distribution, uint64_t position);
/* The least value that is not below this share of them. */
uint64_t hf_distribution_percentile(const hf_distribution *distribution, unsigned percent);
/* How many values lie in [low, high]. */
uint64_t hf_distribution_between(const hf_distribution *distribution, uint64_t low, uint64_t high);
double hf_distribution_mean(const hf_distribution *distribution);
/* Of a sample: it divides by n - 1. */
double hf_distribution_deviation(const hf_distribution *distribution);

void hf_distribution_release(hf_distribution *distribution);

#endif
