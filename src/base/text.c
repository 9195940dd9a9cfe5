#include "base/text.h"

#include <libxml/chvalid.h>
#include <libxml/xmlstring.h>
#include <string.h>

/* The code point at `text`, or -1 if the bytes are not its shortest UTF-8 form. */
static int decode(const char *text, int *length)
{
    static const int smallest[] = {0, 0, 0x80, 0x800, 0x10000};

    *length = (int)strnlen(text, 4);
    int code = (*text & 0xc0) == 0x80 || (unsigned char)*text > 0xf4
                   ? -1
                   : xmlGetUTF8Char((const xmlChar *)text, length);

    if (code >= 0 && code >= smallest[*length] && (code < ' ' || xmlIsCharQ(code)))
        return code;
    *length = 1;
    return -1;
}

void ccc_copy_text(char *target, size_t size, const char *text)
{
    size_t used = 0;
    bool gap = false;

    for (int length; *text; text += length) {
        int code = decode(text, &length);

        if (code >= 0 && (code <= ' ' || (code >= 0x7f && code <= 0xa0))) {
            gap = used > 0;
            continue;
        }
        if (used + gap + (size_t)length >= size)
            break;
        if (gap)
            target[used++] = ' ';
        memcpy(target + used, code < 0 ? "?" : text, (size_t)length);
        used += (size_t)length;
        gap = false;
    }
    target[used] = '\0';
}

uint64_t ccc_hash(uint64_t hash, const void *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * UINT64_C(0x100000001b3);
    return hash;
}
