/* How the library tells its caller what went wrong or what it chose, since it never prints. */
#ifndef CCC_BASE_REPORT_H
#define CCC_BASE_REPORT_H

#define CCC_PRINTF(format_index) [[gnu::format(printf, (format_index), (format_index) + 1)]]

/* Room for a path of PATH_MAX bytes and its cause. */
#define CCC_MESSAGE_SIZE 4608

enum ccc_note_kind {
    CCC_NOTICE, /* shown unless the user asks for quiet */
    CCC_DETAIL, /* shown when the user asks for detail */
};

/* Messages are one line, without the program's name or a newline. */
struct ccc_report {
    void (*note)(void *context, enum ccc_note_kind kind, const char *message); /* may be null */
    void *context;
    char error[CCC_MESSAGE_SIZE]; /* why the last call that returned false failed */
    int code;                     /* its errno value, where a caller may need one; else 0 */
};

/* Sets report->error, with control characters replaced. Returns false, for `return ccc_fail()`. */
CCC_PRINTF(2) bool ccc_fail(struct ccc_report *report, const char *format, ...);

CCC_PRINTF(3)
void ccc_note(struct ccc_report *report, enum ccc_note_kind kind, const char *format, ...);

#endif
