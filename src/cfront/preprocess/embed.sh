#!/bin/sh
# Usage: embed.sh HEADER...
# Writes the C file that defines pp_embedded_headers. Bytes, since C limits a string's length.
set -e

echo '#include "cfront/preprocess/embedded.h"'
for path; do
    echo "static const char $(basename "$path" .h)_text[] = {"
    od -An -v -tu1 "$path" | sed 's/[0-9][0-9]*/&,/g'
    echo '0};'
done

echo 'const SourceFile pp_embedded_headers[] = {'
for path; do
    name=$(basename "$path" .h)
    echo "{\"<$name.h>\", ${name}_text, sizeof ${name}_text - 1},"
done
echo '{0}};'
