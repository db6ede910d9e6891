#!/usr/bin/env python3
"""Print src/target/modelled_costs.def, from LLVM's scheduling models.

    bench/model_costs.py llvm-mca-22 >src/target/modelled_costs.def

Each class gets the median throughput and latency of a few of its instructions.
Its unit is the one whose ports it shares most.
"""
import json
import statistics
import subprocess
import sys
from typing import NamedTuple

# V is a vector register of the width in question.
X86 = {
    "SIMPLE": ["vpaddd V0, V1, V2", "vpsubw V0, V1, V2", "vandps V0, V1, V2"],
    "SHIFT": ["vpslld $1, V1, V2", "vpsraw $1, V1, V2", "vpsrlq $1, V1, V2"],
    "MULTIPLY": ["vpmaddwd V0, V1, V2", "vpmullw V0, V1, V2", "vpmuludq V0, V1, V2"],
    "WIDE_MULTIPLY": ["vpmulld V0, V1, V2"],
    "FLOAT_ADD": ["vaddps V0, V1, V2"],
    "FLOAT_MULTIPLY": ["vfmadd231ps V0, V1, V2"],
    "FLOAT_PICK": ["vminps V0, V1, V2"],
    "DIVIDE": ["vdivps V0, V1, V2", "vdivpd V0, V1, V2", "vsqrtps V1, V2"],
    "CONVERT": ["vcvtdq2ps V1, V2", "vcvttps2dq V1, V2"],
    "SHUFFLE": ["vpshufd $1, V1, V2", "vpunpcklwd V0, V1, V2", "vpshufb V0, V1, V2"],
    "PERMUTE": ["vpermq $1, V1, V2", "vpmovzxbd %xmm1, V2", "vpbroadcastd %xmm1, V2"],
    "TO_MASK": ["vpcmpd $1, V0, V1, %k1", "vcmpps $1, V0, V1, %k1"],
    "MASK": ["kandq %k1, %k2, %k3", "korq %k1, %k2, %k3"],
}
NEON = {
    "SIMPLE": ["add v0.4s, v1.4s, v2.4s"],
    "SHIFT": ["ushr v0.4s, v1.4s, #1", "uxtl v0.8h, v1.8b"],
    "MULTIPLY": ["smull v0.4s, v1.4h, v2.4h"],
    "WIDE_MULTIPLY": ["mul v0.4s, v1.4s, v2.4s"],
    "DOT": ["sdot v0.4s, v1.16b, v2.16b"],
    "ACCUMULATE": ["sadalp v0.4s, v1.8h"],
    "ACROSS": ["addv s0, v1.4s", "addv h0, v1.8h", "umaxv b0, v1.16b"],
    "FLOAT_ADD": ["fadd v0.4s, v1.4s, v2.4s"],
    "FLOAT_MULTIPLY": ["fmla v0.4s, v1.4s, v2.4s"],
    "FLOAT_PICK": ["fcmgt v0.4s, v1.4s, v2.4s"],
    "DIVIDE": ["fdiv v0.4s, v1.4s, v2.4s", "fdiv v0.2d, v1.2d, v2.2d"],
    "CONVERT": ["scvtf v0.4s, v1.4s", "scvtf v0.2d, v1.2d"],
    "SHUFFLE": ["zip1 v0.4s, v1.4s, v2.4s"],
    "LOAD": ["ldr q0, [x0]"],
    "SCALAR": ["add x0, x1, x2"],
    "SCALAR_LOAD": ["ldr x1, [x0]"],
    "SCALAR_MULTIPLY": ["mul w0, w1, w2"],
}
CLASSES = {"x86_64": X86, "aarch64": NEON}

# The class whose ports make up each unit, in the order in which a tie is decided.
UNITS = {
    "x86_64": {"VECTOR": "SIMPLE", "MULTIPLIER": "MULTIPLY", "SHUFFLER": "PERMUTE",
               "ADDER": "FLOAT_ADD"},
    "aarch64": {"VECTOR": "SIMPLE", "MULTIPLIER": "WIDE_MULTIPLY", "SHUFFLER": "SHIFT"},
}
OWN_UNITS = {"DIVIDE": "DIVIDER", "LOAD": "LOAD", "SCALAR_LOAD": "LOAD", "SCALAR": "SCALAR",
             "SCALAR_MULTIPLY": "SCALAR"}

# Where a model lacks a class, another processor's stands in. Sapphire Rapids' has no divider.
STAND_INS = {
    ("znver2", "TO_MASK"): "znver4", ("znver2", "MASK"): "znver4",
    ("znver3", "TO_MASK"): "znver4", ("znver3", "MASK"): "znver4",
    ("sapphirerapids", "DIVIDE"): "icelake-server",
}

# None of these runs more than two 512-bit instructions in a cycle, though some models allow three.
LEAST_WIDE_CYCLES = 0.5


class Processor(NamedTuple):
    name: str
    arch: str
    llvm_name: str
    has_avx512: bool = False
    measured: str = ""  # the classes of costs.c that it takes, if not those of its architecture


PROCESSORS = [
    Processor("zen2", "x86_64", "znver2"),
    Processor("zen3", "x86_64", "znver3", measured="ZEN"),
    Processor("zen4", "x86_64", "znver4", True),
    Processor("skylake", "x86_64", "skylake-avx512", True),
    Processor("ice_lake", "x86_64", "icelake-server", True),
    Processor("golden_cove", "x86_64", "sapphirerapids", True),
    Processor("neoverse_n2", "aarch64", "neoverse-n2"),
    Processor("neoverse_v1", "aarch64", "neoverse-v1"),
    Processor("neoverse_v2", "aarch64", "neoverse-v2"),
]


class Figures(NamedTuple):
    cycles: float
    latency: float
    ports: frozenset[int]
    issue_width: int


def model(mca: str, cpu: Processor, name: str, register: str) -> Figures:
    lines = CLASSES[cpu.arch][name]
    llvm_name = STAND_INS.get((cpu.llvm_name, name), cpu.llvm_name)
    output = subprocess.run(
        [mca, f"-mtriple={cpu.arch}", f"-mcpu={llvm_name}", "--json"],
        input="\n".join(lines).replace("V", register), text=True, check=True,
        stdout=subprocess.PIPE).stdout
    region = json.loads(output)["CodeRegions"][0]
    rows = region["InstructionInfoView"]["InstructionList"]
    uses = region["ResourcePressureView"]["ResourcePressureInfo"]
    return Figures(statistics.median(row["RThroughput"] for row in rows),
                   statistics.median(row["Latency"] for row in rows),
                   frozenset(use["ResourceIndex"] for use in uses),
                   region["SummaryView"]["DispatchWidth"])


def unit_of(cpu: Processor, name: str, figures: dict[str, Figures]) -> str:
    def likeness(unit: str) -> float:
        ours, theirs = figures[name].ports, figures[UNITS[cpu.arch][unit]].ports
        return len(ours & theirs) / len(ours | theirs)

    # Shuffles within blocks take the one port of those across them, among others.
    if name == "SHUFFLE" and "PERMUTE" in figures:
        return "SHUFFLER"
    # UNIT_VECTOR is all the pipes, so a class that is slower than they are needs a part.
    is_slow = figures[name].cycles > figures["SIMPLE"].cycles
    units = [unit for unit in UNITS[cpu.arch] if unit != "VECTOR" or not is_slow]
    return OWN_UNITS.get(name) or max(units, key=likeness)


def literal(number: float) -> str:
    return f"{number:g}" if number == int(number) else f"{round(number, 2)}F"


def table(mca: str, cpu: Processor) -> str:
    is_x86 = cpu.arch == "x86_64"
    narrow = {name: model(mca, cpu, name, "%ymm") for name in CLASSES[cpu.arch]}
    rows = []
    for name, own in narrow.items():
        wide = own.cycles
        if cpu.has_avx512:
            wide = max(model(mca, cpu, name, "%zmm").cycles, LEAST_WIDE_CYCLES)
        numbers = ", ".join(map(literal, (own.cycles, wide, own.latency)))
        rows.append(f"    [CLASS_{name}] = {{UNIT_{unit_of(cpu, name, narrow)}, {numbers}}}")
    measured = cpu.measured or ("X86" if is_x86 else "NEON")
    head = f"MODELLED({cpu.name}, {measured}, {narrow['SIMPLE'].issue_width}"
    return ",\n".join([head, *rows]) + ")"


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    print("/* Written by bench/model_costs.py, from the scheduling models of the LLVM project.\n"
          " * MODELLED(name, architecture, issue width, classes...) */")
    for cpu in PROCESSORS:
        print("\n" + table(sys.argv[1], cpu))


if __name__ == "__main__":
    main()
