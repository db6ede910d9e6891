"""Prints where packages go under a prefix, for configure. The first argument but NONE is that."""

import site
import sys
import sysconfig
from pathlib import Path

prefix = Path(next(word for word in sys.argv[1:] if word != "NONE"))
searched = [Path(folder) for folder in site.getsitepackages()]
usual = Path(sysconfig.get_path("platlib", "posix_prefix", {"platbase": str(prefix)}))
# Debian's /usr/local/lib is under /usr too, and is not the place for that prefix.
folder = next((each for each in searched if each.parents[2] == prefix), usual)
print(folder.relative_to(prefix))
