#include <criterion/criterion.h>

#include "base/text.h"
#include "base/units.h"
#include "expect.h"
#include "model/label.h"

Test(units, sizes_are_read_as_people_type_them)
{
    const struct {
        const char *text;
        int64_t bytes;
    } cases[] = {{"49152", 49152}, {"48K", 49152},          {" 48 KiB ", 49152},
                 {"48kb", 49152},  {"1.25M", 1310720},      {"48\xc2\xa0KB", 49152},
                 {"64 B", 64},     {"2g", INT64_C(2) << 30}};

    for (size_t i = 0; i < CCC_COUNT(cases); i++) {
        int64_t bytes;

        cr_assert(ccc_parse_size(cases[i].text, &bytes), "%s", cases[i].text);
        cr_expect_eq(bytes, cases[i].bytes);
    }
}

Test(units, doubtful_sizes_are_refused)
{
    const char *bad[] = {"",
                         "K",
                         "-1",
                         "1,25M",
                         "32,768",
                         "32.768",
                         "32.000",
                         "1.1K",
                         "1.",
                         "0x40",
                         "48 KiB x",
                         "1e3",
                         "99999999999999999999",
                         "9999999999G"};
    int64_t bytes;

    for (size_t i = 0; i < CCC_COUNT(bad); i++)
        cr_expect_not(ccc_parse_size(bad[i], &bytes), "%s", bad[i]);
}

Test(label, sizes_are_exact_and_read_back)
{
    EXPECT_TEXT(ccc_size_label(1310720), "1.25 MiB");
    EXPECT_TEXT(ccc_size_label(5240832), "5118 KiB");
    EXPECT_TEXT(ccc_size_label(64), "64 B");
    for (int64_t size = 1; size < INT64_C(1) << 49;
         size += size / 3 + (size > 4096 ? -size / 3 % 256 + 256 : 1)) {
        int64_t again;

        cr_assert(ccc_parse_size(ccc_size_label(size).text, &again));
        cr_assert_eq(again, size);
    }
}

Test(label, times_have_three_digits)
{
    EXPECT_TEXT(ccc_time_label(1080), "1.08 ns");
    EXPECT_TEXT(ccc_time_label(9999), "10.0 ns");
    EXPECT_TEXT(ccc_time_label(146400), "146 ns");
}

Test(text, names_become_one_line_of_valid_utf8)
{
    char text[CCC_TEXT_SIZE], long_name[600] = "";

    ccc_set_text(text, "  Intel(R)\t\n Xeon\033[2J \xc2\x9b\xc3\xa9 ");
    cr_expect_str_eq(text, "Intel(R) Xeon [2J \xc3\xa9");
    ccc_set_text(text, "a\xff\xc0\xaf\xed\xa0\x80\xef\xbf\xbfz\xe2\x82");
    cr_expect_str_eq(text, "a?????????z??");
    for (size_t i = 0; i < 250; i++)
        memcpy(long_name + 2 * i, "\xc3\xa9", 3);
    ccc_set_text(text, long_name);
    cr_expect_eq(strlen(text), 254);
}
