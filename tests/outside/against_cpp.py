#!/usr/bin/env python3
"""usage: against_cpp.py TOKENS FIRST_SEED COUNT

Preprocesses random macros and conditions with foldjit and with cpp. Both must give the same tokens,
or both refuse. TOKENS is the program built from tokens.c.
"""
import random
import subprocess
import sys

MACROS: dict[str, list[str]] = {
    "A": [], "B": [], "E": [], "F": ["x"], "G": ["x", "y"], "V": ["x", "..."],
}
ATOMS = ["a", "b1", "7", "+", "-", '"s\\n"', "'\"'", "()", "__LINE__"]
NUMBERS = ["0", "1", "2", "63", "-1", "1u", "0x7fffffffffffffff", "'a'", "a", "defined A"]
OPERATORS = "+ - * & | ^ < <= > >= == != && ||".split()


def phrase(rng: random.Random, parameters: list[str], depth: int) -> str:
    pieces = [piece(rng, parameters, depth) for _ in range(rng.randrange(4))]
    return rng.choice([" ", " ", " /**/ ", " \\\n "]).join(pieces)


def call(rng: random.Random, name: str, parameters: list[str], depth: int) -> str:
    count = len(MACROS[name]) + (rng.randrange(2) if "..." in MACROS[name] else 0)
    return f"{name}({','.join(phrase(rng, parameters, depth - 1) for _ in range(count))})"


def piece(rng: random.Random, parameters: list[str], depth: int) -> str:
    name = rng.choice(list(MACROS))
    forms = [name, rng.choice(ATOMS)]
    if depth and MACROS[name]:
        forms += [call(rng, name, parameters, depth)] * 3
    if parameters:
        first, second = rng.choice(parameters), rng.choice(parameters + ["1", name])
        forms += [first, first, rng.choice([f"#{first}", f"{first} ## {second}"])]
    return rng.choice(forms)


def definition(rng: random.Random, name: str) -> str:
    if not MACROS[name]:
        return f"#define {name} {'' if name == 'E' else phrase(rng, [], 1)}"
    parameters = [word.replace("...", "__VA_ARGS__") for word in MACROS[name]]
    return f"#define {name}({','.join(MACROS[name])}) {phrase(rng, parameters, 1)}"


def condition(rng: random.Random, depth: int) -> str:
    if depth == 0:
        return rng.choice(NUMBERS)
    a, b, c = (condition(rng, rng.randrange(depth)) for _ in range(3))
    binary = f"{a} {rng.choice(OPERATORS)} {b}"
    return rng.choice([binary, f"({binary})", f"({a} ? {b} : {c})", f"{rng.choice('-~!')} {a}",
                       f"({a} {rng.choice(['/', '%', '<<', '>>'])} {rng.randrange(1, 64)})"])


def program(seed: int) -> str:
    rng = random.Random(seed)
    lines = [definition(rng, name) for name in MACROS]
    for _ in range(3):
        lines += [f"#if {condition(rng, 3)}", "first", f"#elif {condition(rng, 3)}", "second",
                  "#endif", phrase(rng, [], 2).replace("\\\n", "") + " ;"]
    return "\n".join(lines) + "\n"


def output(command: list[str], text: str) -> str | None:
    result = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    if result.returncode not in (0, 1):
        sys.exit(f"{command[0]} crashed on:\n{text}")
    return None if result.returncode else result.stdout


def main(tokens: str, first: str, count: str) -> bool:
    failures = refusals = 0
    for seed in range(int(first), int(first) + int(count)):
        text = program(seed)
        expanded = output(["cpp", "-P", "-w", "-undef", "-nostdinc"], text)
        expected = None if expanded is None else output([tokens], expanded)
        actual = output([tokens], text)
        refusals += expected is None
        if actual != expected:
            failures += 1
            print(f"seed {seed}:\n{text}")
            for name, result in ("cpp", expected), ("foldjit", actual):
                print(f"{name}:", (result or "refuses").replace("\n", " "))
    print(f"{count} programs, of which cpp refused {refusals}; {failures} failed")
    return failures > 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 4 else __doc__)
