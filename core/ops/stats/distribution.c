#include "core/ops/stats/distribution.h"

#include <math.h>

static int compare_values(const void *a, const void *b)
{
    uint64_t x = ((const hf_frequency *)a)->value;
    uint64_t y = ((const hf_frequency *)b)->value;
    return (x > y) - (x < y);
}

static void compact(hf_distribution *distribution)
{
    HF_ARRAY_SORT(&distribution->listed, compare_values);
    hf_frequency *items = distribution->listed.items;
    size_t kept = 0;
    for (size_t i = 0; i < distribution->listed.count; i++) {
        if (kept > 0 && items[kept - 1].value == items[i].value)
            items[kept - 1].count += items[i].count;
        else
            items[kept++] = items[i];
    }
    distribution->listed.count = distribution->compacted = kept;
}

void hf_distribution_add_listed(hf_distribution *distribution, hf_frequency frequency)
{
    size_t count = distribution->listed.count;
    if (count > 0 && distribution->listed.items[count - 1].value == frequency.value) {
        distribution->listed.items[count - 1].count += frequency.count;
        return;
    }
    if (count >= 2 * distribution->compacted + 1024)
        compact(distribution);
    hf_error ignored;
    distribution->failed |= HF_ARRAY_PUSH(&distribution->listed, frequency, &ignored) < 0;
}

void hf_distribution_absorb(hf_distribution *total, hf_distribution *part)
{
    for (size_t value = 0; value < HF_DENSE_VALUES; value++)
        total->dense[value] += part->dense[value];
    for (size_t i = 0; i < part->listed.count; i++)
        hf_distribution_add_listed(total, part->listed.items[i]);
    total->failed |= part->failed;
    memset(part->dense, 0, sizeof part->dense);
    part->listed.count = part->compacted = 0;
}

hf_status hf_distribution_settle(hf_distribution *distribution, hf_error *err)
{
    for (size_t value = 0; value < HF_DENSE_VALUES; value++) {
        if (distribution->dense[value] > 0)
            hf_distribution_add_listed(distribution,
                                       (hf_frequency){value, distribution->dense[value]});
        distribution->dense[value] = 0;
    }
    compact(distribution);
    distribution->count = distribution->sum = 0;
    for (size_t i = 0; i < distribution->listed.count; i++) {
        hf_frequency each = distribution->listed.items[i];
        distribution->count += each.count;
        distribution->sum += each.count * each.value;
        distribution->max = each.value;
    }
    distribution->min = hf_distribution_at(distribution, 0);
    return distribution->failed ? hf_fail_memory(err) : HF_OK;
}

uint64_t hf_distribution_at(const hf_distribution *distribution, uint64_t position)
{
    for (size_t i = 0; i < distribution->listed.count; i++) {
        hf_frequency each = distribution->listed.items[i];
        if (position < each.count)
            return each.value;
        position -= each.count;
    }
    return distribution->max;
}

uint64_t hf_distribution_percentile(const hf_distribution *distribution, unsigned percent)
{
    uint64_t rank = (distribution->count * percent + 99) / 100;
    return hf_distribution_at(distribution, rank > 0 ? rank - 1 : 0);
}

uint64_t hf_distribution_between(const hf_distribution *distribution, uint64_t low, uint64_t high)
{
    uint64_t count = 0;
    for (size_t i = 0; i < distribution->listed.count; i++) {
        hf_frequency each = distribution->listed.items[i];
        if (each.value >= low && each.value <= high)
            count += each.count;
    }
    return count;
}

double hf_distribution_mean(const hf_distribution *distribution)
{
    return distribution->count ? (double)distribution->sum / (double)distribution->count : 0;
}

double hf_distribution_deviation(const hf_distribution *distribution)
{
    if (distribution->count < 2)
        return 0;
    double mean = hf_distribution_mean(distribution);
    double squares = 0;
    for (size_t i = 0; i < distribution->listed.count; i++) {
        hf_frequency each = distribution->listed.items[i];
        double distance = (double)each.value - mean;
        squares += distance * distance * (double)each.count;
    }
    return sqrt(squares / (double)(distribution->count - 1));
}

void hf_distribution_release(hf_distribution *distribution)
{
    free(distribution->listed.items);
    memset(distribution, 0, sizeof *distribution);
}
