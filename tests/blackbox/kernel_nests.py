"""Puts statements into loops, nests and blocks, and those into a function."""

import re
from dataclasses import dataclass

from kernel_draft import COUNTERS, I16, I32, U8, Draft, Index, Loop, Scope, Value
from kernel_memory import constant_count, destination, random_index
from kernel_terms import condition, random_term
from kernel_updates import FAMILIES, Update, accumulator_type, add, addend, early_exit
from kernel_updates import sum_in_memory, variable

PRELUDE = """\
#include <math.h>
#include <stdint.h>
int abs(int);
#ifndef TERM
#define TERM(x) (x)
#define FACTOR(x) (x)
#endif
"""


@dataclass(frozen=True)
class Kernel:
    draft: Draft
    marked: str  # The source, with integer arithmetic between « and ».

    @property
    def name(self) -> str:
        return f"k{self.draft.seed}"

    @property
    def source(self) -> str:
        return re.sub("[«»]", "", self.marked)

    @property
    def reference(self) -> str:
        """The source, in a form that gcc cannot fold, as it does even at -O0.

        It would drop the loads of `a[i] < a[i]`, so that a buffer is trimmed too far, and the
        overflow of `-x >= 0`, so that UBSan lets the call through.
        """
        text = re.sub(r" \*(?=(restrict )?[aw]\d)", " volatile *", self.marked)
        return text.replace("«", "({ __auto_type opaque = ").replace("»", "; opaque; })")


def _indented(lines: list[str]) -> list[str]:
    return ["    " + line for line in lines]


def _new_loop(d: Draft, depth: int, alone: bool) -> Loop:
    counter = "ijkl"[depth]
    if d.chance(0.22):
        count = d.pick((4, 5, 7, 8, 12, 16, 17, 24, 32, 33, 64, 100) if alone else (2, 3, 4, 8, 16))
        return Loop(counter, d.pick((I32, I32, I32, U8, I16)), str(count), constant_count(count))
    name = d.size("nmpq"[depth] if d.chance(0.9) else "n")
    ctype = d.size_type if d.chance(0.8) else d.pick(COUNTERS)
    return Loop(counter, ctype, name, lambda sizes: sizes[name])


def _spell_loop(d: Draft, outer: Scope, loop: Loop, body: list[str]) -> list[str]:
    i, n, declare = loop.counter, loop.bound, f"{loop.type.name} {loop.counter}"
    if d.chance(0.06):
        body = _indented(body + [f"{i}++;"])
        return ["{", *_indented([f"{declare} = 0;", f"while ({i} < {n}) {{", *body, "}"]), "}"]
    heads = [(24, f"{declare} = 0; {i} < {n}; {i}++"), (2, f"{declare} = 0; {i} != {n}; ++{i}"),
             (2, f"{declare} = 1; {i} < {n}; {i}++"), (2, f"{declare} = {n}; {i}-- > 0;"),
             (2, f"{declare} = 0; {i} < {n}; {i} += {d.pick((2, 3, 4))}"),
             (1, f"{declare} = 0; {i} < {n} && {i} < 77; {i}++"),
             (1, f"{declare} = 0; {i} + 1 <= {n}; {i} += 1 + step")]
    if loop.type.is_signed:
        heads.append((2, f"{declare} = ({loop.type.name}){n} - 1; {i} >= 0; {i}--"))
    if outer.loops:
        row = outer.loops[-1].counter
        heads.append((2, f"{declare} = 0; {i} <= {row} && {i} < {n}; {i}++"))
        heads.append((2, f"{declare} = {row}; {i} < {n}; {i}++"))
        if outer.loops[-1].bound == n:
            heads.append((12, f"{declare} = 0; {i} < {row}; {i}++"))
    head = heads[0][1] if d.textbook else d.weighted(heads)
    if "step" in head:
        d.size("step")
    return [f"for ({head}) {{", *_indented(body), "}"]


def _at(loop: Loop, text: str, k: int) -> str:
    return re.sub(rf"\b{loop.counter}\b", str(k), text)


def _tree(d: Draft, outer: Scope, loop: Loop) -> tuple[list[str], list[Value]]:
    """One expression whose like terms come in any order and grouping."""
    scope = Scope(outer.loops + (loop,))
    d.scopes.append(scope)
    x = random_term(d, scope, d.any_type())
    s, op = variable(d, accumulator_type(d, x.type)), "+" if x.type.is_float else d.pick("+++&|^")
    term = addend(d, Value(f"({s.type.name}){x.text}", s.type))
    terms = [_at(loop, term, k) for k in range(int(loop.bound))]
    if d.chance(0.3):
        d.rng.shuffle(terms)
    if d.chance(0.2):
        terms[d.rng.randrange(len(terms))] = d.pick(terms)
    chain, ops = d.chance(0.5), "+++-" if op == "+" and d.chance(0.3) else op
    while len(terms) > 1:
        k = 0 if chain else d.rng.randrange(len(terms) - 1)
        terms[k:k + 2] = [f"({terms[k]} {d.pick(ops)} {terms[k + 1]})"]
    return [f"{s.type.name} {s.text} = {terms[0]};"], [s]


def _statement(d: Draft, scope: Scope, unrolled: bool, innermost: bool) -> Update:
    if not unrolled and d.chance(0.12 if len(scope.loops) == 1 else 0.04):
        return early_exit(d, scope, "break;" if d.chance(0.75) else "return @;")
    if innermost and len(scope.loops) > 1 and d.chance(0.55):
        update = d.pick((add, add, sum_in_memory))(d, scope)
    else:
        update = d.weighted(FAMILIES)(d, scope)
    if d.chance(0.2 if len(scope.loops) == 1 else 0.08):
        update.body = f"if ({condition(d, scope)}) {{ {update.body} }}"
    if update.carried and d.chance(0.3):
        scope.values.append(update.carried[0][0])
    return update


def _keep(d: Draft, scope: Scope, result: Value) -> str:
    y = destination(d, scope, result.type, random_index(d, scope, 0.9), 0)
    if scope.loops and d.chance(0.2):
        return f"{y.text} += {addend(d, result)};"
    return f"{y.text} = {result.text};"


def _nest(d: Draft, outer: Scope, depth: int) -> tuple[list[str], list[Value]]:
    """A nest of that many loops, and the variables that hold its results."""
    loop = _new_loop(d, len(outer.loops), depth == 1 and not outer.loops)
    unrolled = depth == 1 and loop.bound.isdigit() and int(loop.bound) <= 17 and d.chance(0.5)
    if unrolled and d.chance(0.6):
        return _tree(d, outer, loop)
    scope = Scope(outer.loops + (loop,), list(outer.values))
    d.scopes.append(scope)
    body: list[str] = []
    carried: list[tuple[Value, str]] = []
    statements = d.weighted([(14, 1), (5, 2), (1, 3)] if not outer.loops else [(8, 1), (1, 2)])
    if depth > 1:
        for _ in range(1 + d.chance(0.08)):
            lines, results = _nest(d, scope, depth - 1)
            body += lines
            scope.unread += results
        statements = int(d.chance(0.4 if scope.unread else 0.1))
        if scope.unread and statements:
            d.main_type = scope.unread[0].type if scope.unread[0].type.code != "?" else I32
    for _ in range(statements):
        update = _statement(d, scope, unrolled, depth == 1)
        body.append(update.body)
        carried += update.carried
    body += [_keep(d, scope, scope.unread.pop()) for _ in range(len(scope.unread))]
    body += scope.steps
    lines = [f"{s.type.name} {s.text} = {first};" for s, first in carried]
    if unrolled:
        lines += [f"{{ {_at(loop, ' '.join(body), k)} }}" for k in range(int(loop.bound))]
    else:
        lines += _spell_loop(d, outer, loop, body)
    if outer.loops and d.chance(0.2):  # The reductions run on through the whole nest.
        d.locals += lines[:len(carried)]
        d.whole_nest += [s for s, _ in carried]
        return lines[len(carried):], []
    return lines, [s for s, _ in carried]


def _signature(d: Draft) -> list[str]:
    lines, parameters = [], []
    for array in d.arrays:
        element = array.fields[0].name
        if len(array.fields) > 1:
            element = f"struct k{d.seed}_{array.name}"
            members = " ".join(f"{t.name} f{k};" for k, t in enumerate(array.fields))
            lines.append(f"{element} {{ {members} }};")
        parameters.append(f"{'const ' * (not array.written)}{element} "
                          f"*{'restrict ' * d.restrict}{array.name}")
    parameters += [f"{d.size_type.name} {name}" for name in d.sizes]
    parameters += [f"{c.type.name} {c.text}" for c in d.scalars]
    return lines + [f"{d.returns.name if d.returns else 'void'} k{d.seed}({', '.join(parameters)})"]


def write_kernel(seed: int, fp: str) -> Kernel:
    d = Draft(seed, fp)
    # A nest takes foldjit several times as long as a loop, so these weights set the cost of a run.
    body, results = _nest(d, Scope(), d.weighted([(80, 1), (15, 2), (4, 3), (1, 4)]))
    results += d.whole_nest
    returned = results.pop() if results else None
    for result in results:
        y = destination(d, Scope(), result.type, Index("0", constant_count(1)), 0)
        body.append(f"{y.text} = {result.text};")
    if returned:
        d.returns = returned.type
        body.append(f"return {returned.text};")
    source = "\n".join([*_signature(d), "{", *_indented(d.locals + body), "}", ""])
    return Kernel(d, source.replace(" @;", f" {returned.text};" if returned else ";"))
