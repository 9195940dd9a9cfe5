#ifndef TESTS_EXPECT_H
#define TESTS_EXPECT_H

#include <criterion/criterion.h>

/* cr_expect_str_eq keeps its pointer for longer than a returned struct lives. */
#define EXPECT_TEXT(holder, expected)                                                              \
    do {                                                                                           \
        typeof(holder) kept = (holder);                                                            \
        cr_expect_str_eq(kept.text, expected);                                                     \
    } while (false)

#endif
