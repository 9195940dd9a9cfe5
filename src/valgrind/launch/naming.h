/* The names that an --*-out-file option can turn into. */
#ifndef CCC_VALGRIND_LAUNCH_NAMING_H
#define CCC_VALGRIND_LAUNCH_NAMING_H

#include <glob.h>
#include <regex.h>
#include <sys/types.h>

#include "valgrind/launch/settings.h"

struct ccc_naming {
    char *wildcard; /* for glob(3), which finds candidates */
    regex_t exact;  /* its first group, if `has_pid`, is the process */
    bool has_pid;
};

bool ccc_naming_open(struct ccc_naming *naming, const struct ccc_settings *settings);
void ccc_naming_close(struct ccc_naming *naming);

/* The name of the first profile of this process. */
void ccc_name_profile(const struct ccc_settings *settings, pid_t pid, char path[PATH_MAX]);

/* Lists candidates, under `folder` unless it is NULL. The list must be freed with globfree(). */
void ccc_naming_list(const struct ccc_naming *naming, const char *folder, glob_t *list);

/* The process that a name, relative to its folder, belongs to: 0 if it does not say, -1 if it is no
 * profile's. */
pid_t ccc_naming_owner(const struct ccc_naming *naming, const char *name);

#endif
