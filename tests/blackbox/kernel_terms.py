"""Random expressions and conditions. None has a side effect or can divide by zero."""

from kernel_draft import BOOL, F32, F64, I32, INTEGERS, U8, U32, U64
from kernel_draft import CType, Draft, Index, Scope, Value, promoted
from kernel_memory import element, load, random_index

COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")


def libm(name: str, ctype: CType) -> str:
    return name + ("f" if ctype == F32 else "")


def constant(d: Draft, ctype: CType) -> Value:
    if ctype.is_float:
        text = d.pick(("1.0", "2.0", "3.0", "0.5", "(-1.0)" if ctype == F64 else "4.0"))
        return Value(text + ("f" if ctype == F32 else ""), ctype)
    return Value(d.pick(("1", "1", "2", "3", "7", "31", "100", "127", "255", "(-1)")), I32)


def _leaf(d: Draft, scope: Scope, ctype: CType) -> Value:
    for pool, probability in ((scope.unread, 1.0), (scope.values, 0.4)):
        alike = [v for v in pool if v.type.is_float == ctype.is_float]
        if alike and d.chance(probability):
            value = d.pick(alike)
            if pool is scope.unread:
                pool.remove(value)
            return value
    if ctype.is_float and d.chance(0.07):
        # Wide integers would make regrouped sums round.
        source = d.pick([t for t in INTEGERS if d.fp == "exact" or t.bits == 8])
        return Value(f"({ctype.name}){load(d, scope, source).text}", ctype)
    return load(d, scope, ctype)


def operand(d: Draft, scope: Scope, ctype: CType, depth: int = 0) -> Value:
    """A second operand: unlike a term, it need not vary."""
    form = d.weighted([(12, "term"), (3, "constant"), (2, "scalar"), (1, "counter")])
    if form == "constant":
        return constant(d, ctype)
    if form == "scalar":
        return d.scalar(ctype)
    if form == "counter" and scope.loops and not ctype.is_float:
        loop = d.pick(scope.loops)
        return Value(loop.counter, loop.type)
    if d.chance(0.12):
        ctype = d.pick((F32, F64) if ctype.is_float else INTEGERS)
    return expression(d, scope, ctype, depth)


def _binary(d: Draft, scope: Scope, x: Value, y: Value) -> Value:
    both = promoted(x.type, y.type)
    a, b = x.text, y.text
    forms = [(8, f"({a} * {b})"), (3, f"({a} + {b})"), (3, f"({a} - {b})"),
             (2, f"(({a} - {b}) * ({a} - {b}))"), (2, f"({a} > {b} ? {a} - {b} : {b} - {a})"),
             (1, f"({a} < {b} ? {a} : {b})"), (1, f"({a} >= {b} ? {a} : {b})")]
    if both.is_float:
        d.has_float_arithmetic = True
        forms.append((2, f"{libm('fabs', both)}({a} - {b})"))
        if d.fp == "exact":
            forms.append((1, f"({a} / ({libm('fabs', both)}({b}) + 1))"))
    else:
        forms += [(1, f"({a} {op} {b})") for op in "&|^"]
        forms += [(1, f"(({a} + {b} + 1) >> 1)"), (1, f"({a} {d.pick('/%')} (({b} & 63) + 1))")]
        if max(x.type.bits, y.type.bits) < 32:
            forms.append((6, f"abs({a} - {b})"))
        if d.chance(0.15):
            wide = promoted(d.pick(INTEGERS[-2:]), both)
            return Value(f"(({wide.name}){a} * {b})", wide)
    if d.chance(0.1):
        return Value(f"({condition(d, scope)} ? {a} : {b})", both)
    return Value(d.weighted(forms), both)


def _unary(d: Draft, x: Value) -> Value:
    a, wide = x.text, promoted(x.type)
    if x.type.is_float:
        names = ["fabs", "fabs", "floor", "ceil", "trunc", "rint", "round"]
        forms = [f"{libm(d.pick(names), x.type)}({a})"] * 3 + [f"(-{a})"]
        if d.fp == "exact":
            forms.append(f"{libm('sqrt', x.type)}({libm('fabs', x.type)}({a}))")
        return Value(d.pick(forms), x.type)
    other, shift = d.pick(INTEGERS), d.rng.randrange(1, x.type.bits)
    return d.pick([
        Value(f"({other.name}){a}", other),
        Value(f"({a} >> {shift})", wide),
        Value(f"((unsigned){a} << {shift % 32})", U32),
        Value(f"({a} & {d.pick((1, 15, 255, 4095))})", wide),
        Value(f"({a} {d.pick('/%')} {d.pick((2, 3, 7, 16, 255))})", wide),
        Value(f"({d.pick('-~')}{a})", wide),
        Value(f"({a} < 0 ? -{a} : {a})", wide),
        Value(f"({a} < 0 ? 0 : {a} > 100 ? 100 : {a})", wide),
        Value(f"__builtin_popcount{d.pick(('', 'll'))}({a})", I32),
        Value(f"__builtin_{d.pick(('clz', 'ctz'))}({a} | 64)", I32),
        Value(f"__builtin_bswap64({a})", U64),
    ])


def expression(d: Draft, scope: Scope, ctype: CType, depth: int = 1) -> Value:
    """A value that is a float if and only if the given type is."""
    if depth <= 0 or d.chance(0.35):
        return _leaf(d, scope, ctype)
    if not ctype.is_float and d.chance(0.1):
        return Value(f"({condition(d, scope)})", I32)
    x = expression(d, scope, ctype, depth - 1)
    x = _unary(d, x) if d.chance(0.3) else _binary(d, scope, x, operand(d, scope, ctype, depth - 1))
    return x if x.type.is_float else Value(f"«{x.text}»", x.type)  # See Kernel.reference.


def random_term(d: Draft, scope: Scope, ctype: CType) -> Value:
    return expression(d, scope, ctype, d.pick((1, 1, 1, 1, 2)))


def _bitmap(d: Draft, scope: Scope) -> str:
    bit = random_index(d, scope)
    index = Index(f"({bit.text}) >> 3", lambda s: (bit.extent(s) + 7) // 8)
    byte = element(d, scope, d.new_array(U8), index, U8)
    return f"({byte.text} >> ({d.pick(('', '7 - '))}(({bit.text}) & 7)) & 1)"


def condition(d: Draft, scope: Scope) -> str:
    """An int that is 0 or 1. It binds at least as tightly as ||."""
    form = d.weighted([(22, "compare"), (3, "mask"), (1, "bitmap"), (2, "both"), (1, "not"),
                       (1, "mode"), (1, "counter")])
    if form == "mask":
        return f"{load(d, scope, d.pick((U8, BOOL, I32))).text} != 0"
    if form == "bitmap":
        return _bitmap(d, scope)
    if form == "both":
        return f"({condition(d, scope)}) {d.pick(('&&', '||', '&', '|'))} ({condition(d, scope)})"
    if form == "not":
        return f"!({condition(d, scope)})"
    if form == "mode":
        return f"{d.scalar(I32).text} > 0"
    if form == "counter" and scope.loops:
        test = d.pick(("% 2 == 0", "% 3 != 1", "> 0", "< 20", "!= 5"))
        return f"{d.pick(scope.loops).counter} {test}"
    ctype = d.any_type()
    x = expression(d, scope, ctype, int(d.chance(0.15)))
    y = "0" if d.chance(0.25) else operand(d, scope, ctype).text
    return f"{x.text} {d.pick(COMPARISONS)} {y}"
