// Takes the white space out of a text, in place.
// check: text=20:126
#include <stddef.h>

size_t strip_spaces(char *text, size_t n)
{
    size_t kept = 0;
    for (size_t i = 0; i < n; i++)
        if (text[i] > ' ')
            text[kept++] = text[i];
    return kept;
}
