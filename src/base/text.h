/* Text from outside: matched, hashed, and made fit to keep in the model. */
#ifndef CCC_BASE_TEXT_H
#define CCC_BASE_TEXT_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define CCC_TEXT_SIZE 256

/*
 * Copies text as one trimmed line of valid UTF-8 that XML can hold. Control characters count as
 * spaces, runs of spaces become one, and a byte that is no character becomes '?'.
 */
void ccc_copy_text(char *target, size_t size, const char *text);

static inline void ccc_set_text(char target[CCC_TEXT_SIZE], const char *text)
{
    ccc_copy_text(target, CCC_TEXT_SIZE, text);
}

/* What follows the prefix, or null if the text starts otherwise. */
static inline const char *ccc_after(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : nullptr;
}

/* Whether the `length` bytes at `word` are all of `wanted`. */
static inline bool ccc_is_word(const char *word, size_t length, const char *wanted)
{
    return length == strlen(wanted) && memcmp(word, wanted, length) == 0;
}

/* Adds a 64-bit FNV-1a hash of the bytes to `hash`, which starts as CCC_HASH_START. */
#define CCC_HASH_START UINT64_C(0xcbf29ce484222325)
uint64_t ccc_hash(uint64_t hash, const void *bytes, size_t count);

#endif
