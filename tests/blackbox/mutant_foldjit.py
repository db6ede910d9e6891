#!/usr/bin/env python3
"""Stands in for foldjit and spoils the source first, to show that the tester can fail.

    FOLDJIT=build/foldjit MUTATION=tail python3 run.py --foldjit ./mutant_foldjit.py 0 40
"""

import os
import re
import sys
from pathlib import Path

MUTATIONS = {
    "ties": (r"(if \(t\d+ [<>]) ", r"\1= "),
    "nans": (r"!\((\S+) < (s\d+)\)", r"(\1 >= \2)"),
    "tail": (r"; i < n; i\+\+", "; i < n - (n > 64 && n % 16 == 1); i++"),
    "overrun": (r"; i < n; i\+\+", "; i <= n; i++"),
    "overlap": (r"(?<=\w )\*(a\d+)(?=,)", r"*restrict \1"),
    "hang": (r"\n\{\n", "\n{\n    for (volatile int spin = n > 40; spin;) {}\n"),
    "refusal": (r"\bbreak;", '__asm__("nop");'),
}


def main() -> None:
    pattern, replacement = MUTATIONS[os.environ["MUTATION"]]
    source = Path(sys.argv[2])
    source.write_text(re.sub(pattern, replacement, source.read_text()))
    os.execvp(os.environ["FOLDJIT"], [os.environ["FOLDJIT"], *sys.argv[1:]])


if __name__ == "__main__":
    main()
