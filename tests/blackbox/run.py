#!/usr/bin/env python3
"""Compares foldjit with cc -O0 on random kernels, written from the manual alone.

A seed determines a kernel, its options and its inputs. To repeat a failure, give its seed and a
count of 1, with the same --fp and --target.
"""

import argparse
import shutil
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from batch_options import BATCH, FP_MODES, choose_options, runnable_targets
from batch_runner import Tally, build_driver, run_batch


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--foldjit", required=True, metavar="PATH", help="the command to test")
    parser.add_argument("-j", type=int, default=1, metavar="N", help="batches to run at once")
    parser.add_argument("--fp", choices=FP_MODES, help="use only this mode")
    parser.add_argument("--target", choices=runnable_targets(), help="use only this target")
    parser.add_argument("first", type=int, metavar="FIRST", help="the first seed")
    parser.add_argument("count", type=int, metavar="COUNT", help="the number of kernels")
    args = parser.parse_args()
    if args.first < 0 or args.count < 1 or args.j < 1:
        parser.error("FIRST must not be negative, and COUNT and N must be positive")
    if not shutil.which(args.foldjit):
        parser.error(f"cannot run {args.foldjit}")
    return args


def main() -> int:
    args = parse_arguments()
    end, total = args.first + args.count, Tally()
    batches = range(args.first // BATCH, (end - 1) // BATCH + 1)
    seeds = [range(max(b * BATCH, args.first), min((b + 1) * BATCH, end)) for b in batches]
    targets = [args.target] if args.target else runnable_targets()
    options = [choose_options(b, targets, args.fp) for b in batches]
    with tempfile.TemporaryDirectory(prefix="blackbox-") as folder:
        run = partial(run_batch, args.foldjit, build_driver(Path(folder)))
        with ProcessPoolExecutor(args.j) as pool:
            for tally in pool.map(run, seeds, options):
                for failure in tally.failures:
                    print(failure, flush=True)
                total.add(tally)
    print(f"{total.kernels} kernels, {total.compared} calls compared, "
          f"{total.discarded} calls discarded, {len(total.failures)} failures")
    return 1 if total.failures else 0


if __name__ == "__main__":
    sys.exit(main())
