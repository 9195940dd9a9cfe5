/* Numbers as people type them, whatever the locale. */
#ifndef CCC_BASE_UNITS_H
#define CCC_BASE_UNITS_H

#include <stdint.h>

/* No value of the model is larger, so products of two small ones and doubles hold it exactly. */
#define CCC_LARGEST_NUMBER (INT64_C(1) << 50)

/* Decimal digits, with spaces around them. */
bool ccc_parse_count(const char *text, int64_t *count);

/* "49152", "48K", "48 KiB" or "1.25M". Every suffix is a power of 1024, in any letter case. */
bool ccc_parse_size(const char *text, int64_t *bytes);

#endif
