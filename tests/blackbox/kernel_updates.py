"""The statements of a loop's body: one function for each family that the manual lists."""

from collections.abc import Callable
from dataclasses import dataclass, field

from kernel_draft import BOOL, FLOATS, I8, I16, I32, I64, INTEGERS, U8, U16, U32, U64
from kernel_draft import CType, Draft, Index, Scope, Value, promoted
from kernel_memory import destination, element, key, load, random_index
from kernel_terms import condition, constant, expression, libm, operand, random_term


@dataclass
class Update:
    body: str
    carried: list[tuple[Value, str]] = field(default_factory=list)  # With their first values.


def variable(d: Draft, ctype: CType) -> Value:
    return Value(d.fresh("s"), ctype)


def accumulator_type(d: Draft, term: CType) -> CType:
    if term.is_float:
        return term if d.chance(0.85) else d.pick(FLOATS)
    return d.weighted([(5, promoted(term)), (2, term), (3, I64), (1, U64), (2, U32),
                       (1, d.pick(INTEGERS))])


def start(d: Draft, ctype: CType, usual: str) -> str:
    return d.weighted([(4, usual), (1, constant(d, ctype).text), (1, "")]) or d.scalar(ctype).text


def addend(d: Draft, x: Value) -> str:
    return d.term(x.text) if x.type.is_float else x.text


def combine(d: Draft, s: str, op: str, x: str) -> str:
    forms = [f"{s} {op}= {x};"] * 3 + [f"{s} = {s} {op} {x};"]
    return d.pick(forms if op == "-" else forms + [f"{s} = {x} {op} {s};"])


def add(d: Draft, scope: Scope) -> Update:
    x = random_term(d, scope, d.any_type())
    s = variable(d, accumulator_type(d, x.type))
    body = combine(d, s.text, d.pick("++++-"), addend(d, x))
    if d.chance(0.15):
        second = combine(d, s.text, d.pick("+-"), addend(d, random_term(d, scope, x.type)))
        body = d.pick((f"{body} {second}", f"if ({condition(d, scope)}) {body} else {second}"))
    elif d.chance(0.04):  # A near miss, or a sum that starts again.
        body += f" if ({condition(d, scope)}) {s.text} = {d.pick(('0', '-' + s.text))};"
    return Update(body, [(s, start(d, s.type, "0"))])


def count(d: Draft, scope: Scope) -> Update:
    s, test = variable(d, d.pick((I32, I32, I64, U8, U16, U64) + FLOATS)), condition(d, scope)
    d.has_float_arithmetic |= s.type.is_float
    forms = (f"{s.text} += {test};", f"if ({test}) {s.text}++;", f"{s.text} -= {test} ? 2 : 0;")
    return Update(d.pick(forms), [(s, "0")])


def multiply(d: Draft, scope: Scope) -> Update:
    ctype = d.any_type()
    if ctype.is_float:
        array = d.new_array(ctype)
        array.factors = True
        x = d.factor(element(d, scope, array, random_index(d, scope), ctype).text)
    else:
        x = f"({random_term(d, scope, ctype).text} | {d.pick(('1u', '1u', '1ul', '0'))})"
        ctype = d.pick((ctype, U8, U32, U64))
    s = variable(d, ctype)
    return Update(combine(d, s.text, "*", x), [(s, d.pick(("1", "1", "-2")))])


def bitwise(d: Draft, scope: Scope) -> Update:
    if d.chance(0.35):
        s, test = variable(d, d.pick((BOOL, I32, U8))), condition(d, scope)
        op = d.pick(("&&", "||", "&", "|", "^"))
        return Update(f"{s.text} = {s.text} {op} ({test});", [(s, "1" if "&" in op else "0")])
    x, op = random_term(d, scope, d.integer_type()), d.pick("&|^^")
    s = variable(d, accumulator_type(d, x.type))
    return Update(combine(d, s.text, op, x.text), [(s, start(d, s.type, str(-(op == "&"))))])


def _beats(d: Draft, x: str, best: Value) -> tuple[str, str]:
    """A test that x is the new extreme, and a first value for it."""
    op, ctype = d.pick(("<", "<=", ">", ">=")), best.type
    test = d.pick([f"{x} {op} {best.text}"] * 3 + [f"{best.text} {op} {x}"] * 2
                  + [f"!({x} {op} {best.text})"])
    least = ("<" in op) == test.startswith(x + " ")
    if ctype.is_float:
        return test, start(d, ctype, "INFINITY" if least else "-INFINITY")
    top = (1 << ctype.bits - ctype.is_signed) - 1
    return test, start(d, ctype, hex(top) if least else f"~{top}" if ctype.is_signed else "0")


def choose(d: Draft, s: str, test: str, x: str) -> str:
    return d.pick((f"if ({test}) {s} = {x};", f"{s} = {test} ? {x} : {s};",
                   f"{s} = !({test}) ? {s} : {x};"))


def extreme(d: Draft, scope: Scope) -> Update:
    x = random_term(d, scope, d.any_type())
    s = variable(d, x.type if d.chance(0.8) else accumulator_type(d, x.type))
    test, first = _beats(d, x.text, s)
    if x.type.is_float and d.chance(0.3):
        d.has_fmin = True
        name = libm(d.pick(("fmin", "fmax")), s.type)
        return Update(f"{s.text} = {name}({s.text}, {x.text});", [(s, d.pick((first, "NAN")))])
    return Update(choose(d, s.text, test, x.text), [(s, first)])


def arg_extreme(d: Draft, scope: Scope) -> Update:
    x, t, i = random_term(d, scope, d.any_type()), d.fresh("t"), scope.loops[-1].counter
    s, at = variable(d, x.type), variable(d, d.pick((I32, I32, I64, U64, U8, I16)))
    test, first = _beats(d, t, s)
    carried = [(s, first), (at, "-1")]
    notes = f"{s.text} = {t}; {at.text} = {i};"
    form = d.weighted([(6, "plain"), (1, "first"), (1, "payload"), (1, "second"), (1, "stale")])
    if form == "first":
        test = f"{at.text} < 0 || {test}"
    elif form == "payload":
        y = load(d, scope, d.any_type())
        carried.append((variable(d, y.type), "0"))
        notes += f" {carried[-1][0].text} = {y.text};"
    elif form == "second":
        carried.append((variable(d, x.type), first))
        notes = f"{carried[-1][0].text} = {s.text}; {notes}"
    elif form == "stale":  # A near miss: the key is not always noted.
        notes = f"if ({condition(d, scope)}) {s.text} = {t}; {at.text} = {i};"
    return Update(f"{x.type.name} {t} = {x.text}; if ({test}) {{ {notes} }}", carried)


def find(d: Draft, scope: Scope) -> Update:
    test, i = condition(d, scope), scope.loops[-1].counter
    if d.chance(0.4):
        x = operand(d, scope, d.any_type())
        s = variable(d, x.type)
        return Update(choose(d, s.text, test, x.text), [(s, start(d, s.type, "0"))])
    s = variable(d, d.pick((I32, I64)))
    if d.chance(0.5):
        test = f"{s.text} < 0 && ({test})"
    return Update(choose(d, s.text, test, i), [(s, "-1")])


def checksum(d: Draft, scope: Scope) -> Update:
    """Hashes, held and modular sums, and carries. Some constants are wrong on purpose."""
    x, k = expression(d, scope, d.integer_type()).text, d.rng.randrange(1, 8)
    ctype = d.pick((U8, U16, U32, U32, U64))
    s, t, bits = d.fresh("s"), d.fresh("s"), ctype.bits - d.chance(0.1)
    modulus, limit = d.pick((65521, 255, 256)), d.pick((255, 1000, 65535))
    ctype, body = d.pick([
        (ctype, f"{s} = {s} * {d.pick((31, 33, 2, 16777619))}u + (unsigned){x};"),
        (ctype, f"{s} = ({s} ^ (unsigned){x}) * 16777619u;"),
        (ctype, f"{s} += (unsigned){x} * {t}; {t} *= 31u;"),
        (ctype, f"{s} = ({s} << {k} | {s} >> {bits - k}) ^ {x};"),
        (ctype, f"{s} = {s} << 1 | ({x} > 1);"),
        (ctype, f"{s} += ({ctype.name}){x}; {s} += {s} {d.pick(('<', '<', '<='))} "
                f"({ctype.name}){x};"),
        (ctype, f"{s} += {x}; {t} += {s};"),
        (ctype, f"{s} = ({s} + {x}) & {d.pick(('0xfff', '0x7f', '0xffe'))};"),
        (U32, f"{s} += (uint16_t){x}; {s} = ({s} & 0xffff) + ({s} >> 16);"),
        (U32, f"{s} += (uint16_t){x}; if ({s} > 0xffff) {s} -= {0xffff + (k == 1)};"),
        (U32, f"{s} = ({s} + (uint8_t){x}) % {modulus}; {t} = ({t} + {s}) % {modulus};"),
        (I32, f"{s} += ({d.pick((U8, U8, I8)).name}){x}; if ({s} > {limit}) {s} = {limit};"),
        (U64, f"{t} += (uint32_t){x}; {s} ^= {t}; {t} >>= 32;"),
        (I32, f"{s} += {t} * (short){x}; {t} = -{t};"),
        (U8, f"{s} ^= {x} == 1; {t} += {s};"),
    ])
    carried = [(Value(s, ctype), start(d, ctype, "0"))]
    return Update(body, carried + [(Value(t, ctype), "1")] * (t in body))


def recurrence(d: Draft, scope: Scope) -> Update:
    x = random_term(d, scope, d.any_type())
    ctype = x.type if x.type.is_float else d.pick((I32, I32, I64, U32, U16))
    s, t, u, term = d.fresh("s"), d.fresh("s"), d.fresh("t"), addend(d, x)
    # A regrouped recurrence is exact only if its factors leave magnitudes alone.
    factor = d.pick(("-1", f"({condition(d, scope)} ? 1 : {d.pick((0, -1))})"))
    forms = [
        f"{s} += {term}; if ({s} < 0) {s} = 0;",
        f"{s} += {term}; if ({s} > 90) {s} = 90; if ({s} < -70) {s} = -70;",
        f"{s} += {term}; {s} = {s} > 0 ? {s} : 0; if ({s} > {t}) {t} = {s};",
        f"{s} = {s} * {factor} + {term};",
        f"{s} += {addend(d, Value(f'({x.text} - {t})', x.type))}; {t} = {x.text};",
        f"{ctype.name} {u} = {term} - {t}; {t} = {s}; {s} = {u};",
    ]
    if d.fp == "exact" and ctype.is_float:
        forms += [f"{s} += ({term} - {s}) * 0.3f;",
                  f"{ctype.name} {u} = {term} - {t}, {u}k = {s} + {u}; "
                  f"{t} = ({u}k - {s}) - {u}; {s} = {u}k;"]
    elif not ctype.is_float and not ctype.is_signed:
        forms.append(f"{ctype.name} {u} = {term} + 2u * {s} - {t}; {t} = {s}; {s} = {u};")
    body = d.pick(forms)
    carried = [(Value(s, ctype), start(d, ctype, "0"))]
    return Update(body, carried + [(Value(t, ctype), "1")] * (t in body))


def _stored_type(d: Draft, x: Value) -> CType:
    return x.type if x.type.is_float or d.chance(0.5) else d.integer_type()


def _accumulate(d: Draft, y: Value, x: Value) -> str:
    if d.chance(0.2):
        return choose(d, y.text, f"{x.text} {d.pick('<>')} {y.text}", x.text)
    return combine(d, y.text, d.pick("++-" if x.type.is_float else "++++-|^"), addend(d, x))


def store(d: Draft, scope: Scope) -> Update:
    x = random_term(d, scope, d.any_type())
    y = destination(d, scope, _stored_type(d, x), random_index(d, scope, 0.85), 0.25)
    scope.values.append(y)
    return Update(f"{y.text} = {x.text};")


def sum_in_memory(d: Draft, scope: Scope) -> Update:
    x, loops = random_term(d, scope, d.any_type()), list(scope.loops)
    if d.chance(0.8):
        loops.remove(d.pick(loops))
    index = random_index(d, Scope(tuple(loops)), 0.9)
    return Update(_accumulate(d, destination(d, scope, accumulator_type(d, x.type), index), x))


def scan(d: Draft, scope: Scope) -> Update:
    index = random_index(d, scope, 0.9)
    if d.chance(0.25):
        x, lag = random_term(d, scope, d.any_type()), d.pick((1, 1, 1, 2, 3, 4, 9, 16))
        array = d.new_array(_stored_type(d, x))
        array.written = True
        ahead = Index(f"{index.text} + {lag}", lambda s: index.extent(s) + lag)
        new, old = (element(d, scope, array, at, array.fields[0]).text for at in (ahead, index))
        return Update(f"{new} = {old} + {addend(d, x)};")
    update = d.pick((add, add, add, extreme, bitwise, multiply, find, recurrence))(d, scope)
    s = update.carried[0][0]
    keep = f"{destination(d, scope, _stored_type(d, s), index).text} = {s.text};"
    update.body = f"{update.body} {keep}" if d.chance(0.7) else f"{keep} {update.body}"
    return update


def histogram(d: Draft, scope: Scope) -> Update:
    index = key(d, scope)
    body: list[str] = []
    for _ in range(d.pick((1, 1, 2, 3))):
        x = Value("1", I32) if d.chance(0.4) else random_term(d, scope, d.any_type())
        y = destination(d, scope, accumulator_type(d, x.type), index, 0.4 if body else 0.05)
        body.append(_accumulate(d, y, x))
    return Update(" ".join(body))


def compaction(d: Draft, scope: Scope) -> Update:
    cursor, test, stores = variable(d, d.pick((I32, I64, U32, U64))), condition(d, scope), []
    for _ in range(d.pick((1, 1, 2))):
        x = operand(d, scope, d.any_type())
        y = destination(d, scope, x.type, Index(cursor.text, scope.trips), 0.25)
        stores.append(f"{y.text} = {x.text};")
    if d.chance(0.35):
        return Update(f"{' '.join(stores)} {cursor.text} += {test};", [(cursor, "0")])
    if d.chance(0.1):
        test = f"{cursor.text} < 37 && ({test})"
    return Update(f"if ({test}) {{ {' '.join(stores)} {cursor.text}++; }}", [(cursor, "0")])


def early_exit(d: Draft, scope: Scope, leave: str) -> Update:
    d.has_exit = True
    if scope.values and d.chance(0.6):
        test = f"{d.pick(scope.values).text} > {d.pick((20, 100, 3000))}"
    elif d.chance(0.4):
        test = condition(d, scope)
    else:  # Seldom true, so that the loop runs for a while.
        ctype = d.any_type()
        other = d.pick((" == 0", " > 5", " < 0", "")) or f" != {load(d, scope, ctype).text}"
        test = load(d, scope, ctype).text + other
    if d.chance(0.4):
        return Update(f"if ({test}) {leave}")
    s = variable(d, d.pick((I32, I64)))
    return Update(f"if ({test}) {{ {s.text} = {scope.loops[-1].counter}; {leave} }}", [(s, "-1")])


FAMILIES: list[tuple[int, Callable[[Draft, Scope], Update]]] = [
    (24, add), (4, count), (4, multiply), (6, bitwise), (10, extreme), (8, arg_extreme), (4, find),
    (7, checksum), (5, recurrence), (6, store), (7, sum_in_memory), (7, scan), (5, histogram),
    (5, compaction),
]
