"""Random subscripts and array elements. Each records how long its array must be."""

from kernel_draft import U8, Array, Count, CType, Draft, Index, Loop, Scope, Sizes, Value


def constant_count(count: int) -> Count:
    return lambda _: count


def _joined(d: Draft, outer: Index, loop: Loop) -> Index:
    """Adds a dimension: rows end to end, rows with a gap, or a sliding window."""
    i = loop.counter
    form = d.weighted([(6, "rows"), (2, "gaps"), (2, "window"), (1, "pooling")])
    if form == "rows":
        return Index(f"({outer.text}) * {loop.bound} + {i}",
                     lambda s: outer.extent(s) * loop.count(s))
    if form == "gaps":
        return Index(f"({outer.text}) * ({loop.bound} + {d.size('step')}) + {i}",
                     lambda s: (outer.extent(s) - 1) * (loop.count(s) + s["step"]) + loop.count(s))
    step = 1 if form == "window" else 2
    text = outer.text if step == 1 else f"2 * ({outer.text})"
    return Index(f"{text} + {i}", lambda s: (outer.extent(s) - 1) * step + loop.count(s))


def _irregular(d: Draft, loop: Loop) -> Index:
    i, n = loop.counter, loop.bound
    k = d.pick((2, 3, 4, 8, 32, 128))
    return d.pick([
        Index(f"{n} - 1 - {i}", loop.count),
        Index(f"{n} - 1 - {i}", loop.count),
        Index(f"({i} + {k - 1}) % {n}", loop.count),
        Index(f"({i} > 0 ? {i} - 1 : 0)", loop.count),
        Index(f"({i} + 1 < {n} ? {i} + 1 : {n} - 1)", loop.count),
        Index(f"{i} / {k}", lambda s: (loop.count(s) + k - 1) // k),
        Index(f"{i} % {k}", lambda s: min(loop.count(s), k)),
    ])


def random_index(d: Draft, scope: Scope, plain: float = 0.75) -> Index:
    loops = list(scope.loops)
    if not loops:
        return Index("0", constant_count(1))
    while len(loops) > 1 and d.chance(0.4):
        loops.remove(d.pick(loops))
    if d.chance(0.25):
        d.rng.shuffle(loops)
    first = loops[0]
    regular = d.textbook or d.chance(0.9)
    index = Index(first.counter, first.count) if regular else _irregular(d, first)
    for loop in loops[1:]:
        index = _joined(d, index, loop)
    if d.textbook or d.chance(plain):
        return index
    if d.chance(0.25):
        return Index(f"({index.text}) * {d.size('step')}",
                     lambda s: (index.extent(s) - 1) * s["step"] + 1)
    scale, offset = d.pick((1, 1, 1, 2, 2, 3, 4)), d.pick((0, 1, 1, 2, 3, 8, 17))
    text = index.text if scale == 1 else f"{scale} * ({index.text})"
    return Index(f"{text} + {offset}", lambda s: (index.extent(s) - 1) * scale + offset + 1)


def element(d: Draft, scope: Scope, array: Array, index: Index, ctype: CType) -> Value:
    """An element, or a field of one that has the given type."""
    def extent(sizes: Sizes) -> int:
        return index.extent(sizes) if scope.trips(sizes) else 0

    array.extents.append(extent)
    text = f"{array.name}[{index.text}]"
    if len(array.fields) > 1:
        text += f".f{d.pick([k for k, t in enumerate(array.fields) if t == ctype])}"
    return Value(text, ctype)


def some_array(d: Draft, ctype: CType, reuse: float) -> Array:
    known = [a for a in d.arrays if ctype in a.fields and not a.factors]
    if known and (d.chance(reuse) or len(d.arrays) > 8):
        return d.pick(known)
    if d.chance(0.12):
        fields = [ctype] + [d.any_type() for _ in range(d.pick((1, 1, 2, 3)))]
        d.rng.shuffle(fields)
        return d.new_array(*fields)
    return d.new_array(ctype)


def key(d: Draft, scope: Scope) -> Index:
    """A subscript that is loaded, and is in bounds whatever the data."""
    ctype = U8 if d.chance(0.5) else d.integer_type()
    loaded = element(d, scope, some_array(d, ctype, 0.3), random_index(d, scope), ctype)
    if ctype == U8 and d.chance(0.4):
        return Index(loaded.text, constant_count(256))
    mask = d.pick((1, 3, 7, 15, 63, 255))
    return Index(f"{loaded.text} & {mask}", constant_count(mask + 1))


def _walk(d: Draft, scope: Scope, ctype: CType) -> Value:
    array, pointer, step = d.new_array(ctype), d.fresh("w"), d.pick((1, 1, 1, 2, 3))
    array.extents.append(lambda s: scope.trips(s) * step)
    d.locals.append(f"const {ctype.name} *{pointer} = {array.name};")
    scope.steps.append(f"{pointer} += {step};")
    return Value(f"(*{pointer})", ctype)


def load(d: Draft, scope: Scope, ctype: CType) -> Value:
    if scope.loops and d.chance(0.05):
        return _walk(d, scope, ctype)
    index = key(d, scope) if d.chance(0.04) else random_index(d, scope)
    return element(d, scope, some_array(d, ctype, 0.45), index, ctype)


def destination(d: Draft, scope: Scope, ctype: CType, index: Index, reuse: float = 0.12) -> Value:
    array = some_array(d, ctype, reuse)
    array.written = True
    return element(d, scope, array, index, ctype)
