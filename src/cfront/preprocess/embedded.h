/* The files of headers/, which embed.sh turns into data when the program is built. */
#ifndef CFRONT_PREPROCESS_EMBEDDED_H
#define CFRONT_PREPROCESS_EMBEDDED_H

#include "base/diag.h"

/* Each is named as it is included, "<stdint.h>". The last has no name. */
extern const SourceFile pp_embedded_headers[];

#endif
