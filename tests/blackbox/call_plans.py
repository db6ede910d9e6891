"""Chooses the arguments of a kernel's calls, and writes them as call_driver.c reads them."""

import random
from dataclasses import dataclass

from batch_options import Options
from kernel_draft import Array, CType, Draft

CALLS = 48
MOST_TRIPS = 12_000  # In a nest.
MOST_ELEMENTS = 300_000
# The order is that of the enum Fill in call_driver.c.
FILLS = ("ties", "modest", "spikes", "rising", "falling", "bits", "extremes", "top", "factors")
GENTLE = FILLS[:5]


@dataclass
class Buffer:
    layout: str
    count: int
    fill: str
    special: bool  # With NaNs, infinities and negative zeros.
    gap: int  # Elements between it and the unmapped page.
    at_end: bool


@dataclass
class Call:
    draft: Draft
    data_seed: int
    buffers: list[Buffer]
    pointers: list[tuple[int, int]]  # For each array, its buffer and the offset in elements.
    numbers: dict[str, int]
    trimmed: int  # The buffer to cut off after the last element that the reference touches, or -1.

    def for_driver(self) -> str:
        d = self.draft
        loose_zeros = d.has_fmin or d.needs_exact_data
        words: list[object] = [f"k{d.seed}", d.returns.code if d.returns else "l", self.data_seed,
                               int(d.needs_exact_data), int(loose_zeros), self.trimmed,
                               len(self.buffers), len(self.pointers) + len(self.numbers)]
        for b in self.buffers:
            words += [b.layout, b.count, FILLS.index(b.fill), int(b.special), b.gap, int(b.at_end)]
        for buffer, offset in self.pointers:
            words += [buffer, offset]
        for number in self.numbers.values():
            words += [-1, number]
        return " ".join(map(str, words))

    def __str__(self) -> str:
        arguments = [f"{array.name}=buffer{buffer}+{offset}"
                     for array, (buffer, offset) in zip(self.draft.arrays, self.pointers)]
        arguments += [f"{name}={number}" for name, number in self.numbers.items()]
        lines = ["arguments: " + " ".join(arguments)]
        for k, b in enumerate(self.buffers):
            lines.append(f"buffer{k}: {b.count} of '{b.layout}', {b.fill}"
                         f"{' and special floats' * b.special}, {b.gap} elements "
                         f"{'before' if b.at_end else 'after'} an unmapped page"
                         f"{', trimmed' * (k == self.trimmed)}")
        return "\n".join(lines)


def _length(rng: random.Random) -> int:
    edge = (1 << rng.randrange(2, 10)) + rng.randint(-1, 1)
    lengths = (rng.randrange(6), rng.randrange(70), edge, rng.randrange(600), rng.randrange(6000))
    return rng.choices(lengths, (3, 10, 6, 5, 1))[0]


def _sizes(d: Draft, rng: random.Random, options: Options, long_run: bool) -> dict[str, int]:
    sizes = {name: _length(rng) for name in d.sizes}
    if any(len(scope.loops) > 1 for scope in d.scopes):
        sizes = {name: rng.choice((size, rng.randint(1, 9), rng.randint(1, 40)))
                 for name, size in sizes.items()}
        for _ in range(40):
            if options.bound_n is not None:
                sizes["n"] = options.bound_n
            if max(scope.trips(sizes) for scope in d.scopes) <= MOST_TRIPS:
                break
            name = rng.choice(d.sizes)
            sizes[name] = (sizes[name] + 1) // 2
    elif long_run:  # Long enough for a 16-bit count to overflow.
        sizes["n"] = rng.randrange(66_000, 70_000)
    if options.bound_n is not None:
        sizes["n"] = options.bound_n
    if "step" in sizes:
        sizes["step"] = rng.choice((0, 1, 1, 1, 2, 3, 5))
    return sizes


def _scalar(rng: random.Random, ctype: CType) -> int:
    if ctype.is_float or rng.random() < 0.85:
        return rng.randint(-3 * ctype.is_signed, 5)
    half = 1 << ctype.bits - 1
    return rng.choice((half - 1, -half, -1))  # The call converts it.


def _buffer(rng: random.Random, array: Array, count: int, fill: str, special: bool) -> Buffer:
    gap = 0 if rng.random() < 0.7 else rng.randrange(1, 70)
    return Buffer("".join(t.code for t in array.fields), count,
                  "factors" if array.factors else fill, special, gap, rng.random() < 0.7)


def _overlap(rng: random.Random, call: Call) -> None:
    """Moves one array into the buffer of a like one that is written."""
    arrays = call.draft.arrays
    pairs = [(j, k) for j, a in enumerate(arrays) for k, b in enumerate(arrays)
             if j != k and a.written and a.fields == b.fields]
    if not pairs:
        return
    j, k = rng.sample(rng.choice(pairs), 2)
    host, guest = call.buffers[j], call.buffers[k]
    offset = rng.choice((0, 1, rng.randrange(9), rng.randrange(70), max(host.count - 1, 0),
                         host.count, rng.randint(0, host.count)))
    host.count, guest.count = max(host.count, offset + guest.count), 0
    call.pointers[k] = (j, offset)


def plan_calls(d: Draft, options: Options) -> list[Call]:
    rng, calls = random.Random(f"calls {d.seed}"), []
    for turn in range(CALLS):
        sizes = _sizes(d, rng, options, turn == CALLS - 1 and rng.random() < 0.25)
        counts = [max([0] + [extent(sizes) for extent in a.extents]) for a in d.arrays]
        if max(counts, default=0) > MOST_ELEMENTS:
            continue
        fills = GENTLE if rng.random() < 0.45 else FILLS[:-1]
        if rng.random() < 0.4:
            fills = (rng.choice(fills + ("spikes",)),)
        special = rng.random() < 0.25
        buffers = [_buffer(rng, array, count, rng.choice(fills), special)
                   for array, count in zip(d.arrays, counts)]
        numbers = sizes | {c.text: _scalar(rng, c.type) for c in d.scalars}
        call = Call(d, rng.getrandbits(62), buffers, [(k, 0) for k in range(len(buffers))],
                    numbers, -1)
        if not d.restrict and rng.random() < 0.3:
            _overlap(rng, call)
        elif buffers and rng.random() < (0.35 if d.has_exit else 0.05):
            call.trimmed = rng.randrange(len(buffers))
            buffers[call.trimmed].gap, buffers[call.trimmed].at_end = 0, True
        calls.append(call)
    return calls
