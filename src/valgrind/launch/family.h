/* The processes of one run and the folders they were seen in, from /proc. */
#ifndef CCC_VALGRIND_LAUNCH_FAMILY_H
#define CCC_VALGRIND_LAUNCH_FAMILY_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>
#include <time.h>

/* Valgrind takes several of these to start, during which a process stays in its first folder. */
extern const struct timespec ccc_family_interval;

/* Beyond this many live processes, the rest go unseen. */
#define CCC_MAX_FAMILY 4096

/* A zeroed struct is empty. */
struct ccc_family {
    pid_t root;
    bool forked; /* some other process has belonged to it */
    size_t live_count;
    pid_t live[CCC_MAX_FAMILY]; /* as of the last refresh */
    uint64_t command_line;      /* a hash of that of a member under Valgrind; 0 until one is met */
    void *seen;                 /* a search tree of every descendant that a refresh has met */
    void *folders;              /* a search tree of names */
};

/* Looks again at our descendants, and at those seen before, whose parent may have changed. */
void ccc_family_refresh(struct ccc_family *family);

/* To be called while the root is a zombie. */
void ccc_family_note_root_ending(struct ccc_family *family);

bool ccc_family_has_seen(const struct ccc_family *family, pid_t pid);

/* False from the moment that it begins to exit. */
bool ccc_process_is_running(pid_t pid);

/*
 * Whether any member is still running under this Valgrind tool. A fork whose parent has ended
 * unseen is found by its command line.
 */
bool ccc_family_is_profiling(struct ccc_family *family, const char *tool);

void ccc_family_clear(struct ccc_family *family);

#endif
