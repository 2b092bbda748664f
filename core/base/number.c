#include "core/base/number.h"

#include <inttypes.h>
#include <stdio.h>
#include <strings.h>

static bool parse_digits(uint64_t *value, hf_bytes text)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < text.len; i++) {
        unsigned digit = text.ptr[i] - (unsigned)'0';
        if (digit > 9 || __builtin_mul_overflow(sum, 10, &sum) ||
            __builtin_add_overflow(sum, digit, &sum))
            return false;
    }
    if (text.len)
        *value = sum;
    return text.len > 0;
}

bool hf_parse_u64(uint64_t *value, hf_bytes text)
{
    return parse_digits(value, hf_bytes_after(text, text.len && text.ptr[0] == '+'));
}

bool hf_parse_i64(int64_t *value, hf_bytes text)
{
    bool negative = text.len && text.ptr[0] == '-';
    uint64_t magnitude;
    if (!(negative ? parse_digits(&magnitude, hf_bytes_after(text, 1))
                   : hf_parse_u64(&magnitude, text)) ||
        magnitude > (uint64_t)INT64_MAX + negative)
        return false;
    *value = (int64_t)(negative ? 0 - magnitude : magnitude);
    return true;
}

/* The power of two that a unit such as "k", "MB" or "GiB" stands for, or -1. */
static int unit_shift(const char *unit)
{
    static const char letters[] = "kmgt";
    if (!*unit || strcasecmp(unit, "b") == 0)
        return 0;
    const char *letter = strchr(letters, *unit | 0x20);
    if (!letter || (unit[1] && strcasecmp(unit + 1, "b") != 0 && strcasecmp(unit + 1, "ib") != 0))
        return -1;
    return 10 * (int)(letter - letters + 1);
}

bool hf_parse_size(uint64_t *size, const char *text)
{
    size_t digits = strspn(text, "0123456789");
    uint64_t whole;
    if (!parse_digits(&whole, hf_bytes_at(text, digits)))
        return false;
    text += digits;

    double fraction = 0;
    if (*text == '.') {
        double place = 1;
        for (text++; *text >= '0' && *text <= '9'; text++) {
            place /= 10;
            fraction += (*text - '0') * place;
        }
    }
    int shift = unit_shift(text + strspn(text, " "));
    if (shift < 0 || (shift == 0 && fraction > 0) || whole > (uint64_t)INT64_MAX >> shift)
        return false;
    *size = (whole << shift) + (uint64_t)(fraction * (double)((uint64_t)1 << shift));
    return true;
}

#define EIGHT_DIGITS 100000000
#define ASCII_ZEROS 0x3030303030303030u

/* The eight digits of a value, one a byte and the first in the highest, halving all lanes at once.
 */
static inline uint64_t spread_digits(uint64_t value)
{
    uint64_t fours = value + value / 10000 * (((uint64_t)1 << 32) - 10000);
    uint64_t twos = fours + (fours * 10486 >> 20 & 0x0000007F0000007Fu) * (0x10000 - 100);
    return twos + (twos * 103 >> 10 & 0x000F000F000F000Fu) * (0x100 - 10);
}

static inline uint8_t *store_eight_digits(uint8_t *to, uint64_t value)
{
    hf_store_be64(to, spread_digits(value) + ASCII_ZEROS);
    return to + 8;
}

static inline uint8_t *store_leading_digits(uint8_t *to, uint64_t value)
{
    uint64_t digits = spread_digits(value);
    unsigned zeros = (unsigned)__builtin_clzll(digits | 1) / 8;
    hf_store_be64(to, (digits + ASCII_ZEROS) << 8 * zeros);
    return to + 8 - zeros;
}

static inline uint8_t *store_digits(uint8_t *to, uint64_t value, unsigned count)
{
    hf_store_be64(to, (spread_digits(value) + ASCII_ZEROS) << 8 * (8 - count));
    return to + count;
}

/* Timestamps have 13 digits, or 19. A branch gives their end before their digits are worked out. */
uint8_t *hf_store_unsigned_decimal(uint8_t *to, uint64_t value)
{
    uint64_t upper = value / EIGHT_DIGITS;
    if (value >= UINT64_C(1000000000000) && value < UINT64_C(10000000000000))
        to = store_digits(to, upper, 5);
    else if (value >= UINT64_C(1000000000000000000) && value <= INT64_MAX)
        to = store_eight_digits(store_digits(to, value / EIGHT_DIGITS / EIGHT_DIGITS, 3),
                                upper % EIGHT_DIGITS);
    else if (upper == 0)
        return store_leading_digits(to, value);
    else if (upper < EIGHT_DIGITS)
        to = store_leading_digits(to, upper);
    else
        to = store_eight_digits(store_leading_digits(to, upper / EIGHT_DIGITS),
                                upper % EIGHT_DIGITS);
    return store_eight_digits(to, value % EIGHT_DIGITS);
}

uint8_t *hf_store_decimal(uint8_t *to, int64_t value)
{
    if (value >= 0)
        return hf_store_unsigned_decimal(to, (uint64_t)value);
    *to = '-';
    return hf_store_unsigned_decimal(to + 1, 0 - (uint64_t)value);
}

hf_shown hf_show_count(uint64_t count)
{
    uint8_t digits[HF_DECIMAL_MAX] = {0};
    size_t length = (size_t)(hf_store_unsigned_decimal(digits, count) - digits);
    hf_shown shown;
    char *to = shown.text;
    for (size_t i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            *to++ = ',';
        *to++ = (char)digits[i];
    }
    *to = '\0';
    return shown;
}

hf_shown hf_show_amount(uint64_t count, const char *of)
{
    hf_shown shown = hf_show_count(count);
    size_t used = strlen(shown.text);
    size_t stem = strlen(of);
    const char *ending = count == 1 ? "" : "s";
    if (count != 1 && stem > 1 && of[stem - 1] == 'y' && !strchr("aeou", of[stem - 2])) {
        stem--;
        ending = "ies";
    }
    snprintf(shown.text + used, sizeof shown.text - used, " %.*s%s", (int)stem, of, ending);
    return shown;
}

hf_shown hf_show_size(uint64_t size)
{
    static const char *const units[] = {"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    hf_shown shown;
    if (size < 1024) {
        snprintf(shown.text, sizeof shown.text, "%" PRIu64 " B", size);
        return shown;
    }
    double scaled = (double)size / 1024;
    size_t unit = 0;
    for (; scaled >= 1023.95 && unit + 1 < HF_COUNT(units); unit++)
        scaled /= 1024;
    snprintf(shown.text, sizeof shown.text, "%.1f %s", scaled, units[unit]);
    return shown;
}
