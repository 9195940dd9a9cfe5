/* The names that an --*-out-file option turns into. */
#ifndef CCC_VALGRIND_LAUNCH_NAMING_H
#define CCC_VALGRIND_LAUNCH_NAMING_H

#include <glob.h>
#include <limits.h>
#include <sys/types.h>

#define CCC_ANY_PID 0

/*
 * Turns the option's value into a place: the same, with this process's variables filled in, and
 * from its folder if it is relative. 0 stands for ourselves. The text is to be freed; null if the
 * process has ended.
 */
char *ccc_place_of(const char *option, pid_t pid);

/* The name that a process gives its profile in a place. */
void ccc_name_profile(const char *place, pid_t pid, char path[PATH_MAX]);

/* The files in a place that a process could have written, or with `suffixes` all that start so. */
void ccc_list_profiles(const char *place, pid_t pid, bool suffixes, glob_t *list);

#endif
