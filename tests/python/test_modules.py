"""Compiling, lifetimes and threads."""

import ctypes
import gc
import json
import sys
import tempfile
import threading
import unittest
from array import array
from pathlib import Path

import foldjit

SUM = "int sum(const int *x, int n) { int s = 0; for (int i = 0; i < n; i++) s += x[i]; return s; }"


class Modules(unittest.TestCase):
    def test_an_error_has_its_place(self) -> None:
        with self.assertRaisesRegex(foldjit.CompileError, r"^k\.c:2:10: error: .*'y'"):
            foldjit.compile("int f(void) {\n  return y; }", "--name=k.c")
        with self.assertRaisesRegex(foldjit.CompileError, "unknown option '--fast'"):
            foldjit.compile(SUM, "--fast")
        with self.assertRaisesRegex(ValueError, "null byte"):
            foldjit.compile(SUM + "\0")

    def test_reflection(self) -> None:
        module = foldjit.compile(SUM + "int explain(void) { return 4; }")
        self.assertEqual(list(module.functions), ["explain", "sum"])
        self.assertEqual(module.functions["explain"](), 4)
        self.assertIn("sum", module.explain())
        self.assertTrue(json.loads(module.explain(json=True)))
        self.assertEqual(module.sum.prototype, "int sum(const int *x, int n)")
        self.assertEqual([(name, str(ctype), ctype.kind) for name, ctype in module.sum.parameters],
                         [("x", "const int *", "pointer"), ("n", "int", "signed")])
        self.assertFalse(hasattr(module, "product"))

    def test_a_file_includes_its_neighbours(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "k.h").write_text("#define K 6\n")
            Path(folder, "k.c").write_text('#include "k.h"\nint f(void) { return K; }\n')
            self.assertEqual(foldjit.compile_file(Path(folder, "k.c")).f(), 6)

    def test_a_function_keeps_its_code_and_the_last_frees_it(self) -> None:
        def mappings() -> int:
            gc.collect()
            return Path("/proc/self/maps").read_text().count("foldjit")

        before = mappings()
        function, pointer = foldjit.compile(SUM).sum, foldjit.compile(SUM).sum.ctypes
        self.assertGreater(mappings(), before)
        self.assertEqual(function(array("i", [1, 2]), 2), 3)
        self.assertEqual(pointer((ctypes.c_int * 2)(3, 4), 2), 7)
        del function, pointer
        self.assertEqual(mappings(), before)

    def test_calls_leak_no_references(self) -> None:
        function, numbers = foldjit.compile(SUM).sum, array("i", [1])
        before = sys.getrefcount(numbers), sys.getrefcount(function)
        for _ in range(100):
            function(numbers, n=1)
            self.assertRaises(ValueError, function, numbers, 2 ** 40)
        self.assertEqual((sys.getrefcount(numbers), sys.getrefcount(function)), before)

    def test_a_call_releases_the_gil(self) -> None:
        wait = foldjit.compile("void wait(volatile int *f) { f[0] = 1; while (!f[1]); }").wait
        flags = array("i", [0, 0])
        thread = threading.Thread(target=wait, args=(flags,))
        thread.start()
        while not flags[0]:
            pass
        self.assertTrue(thread.is_alive())
        flags[1] = 1
        thread.join()

    def test_a_compile_releases_the_gil(self) -> None:
        """With so long an interval, this thread gets to run only if the other lets go."""
        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(1000)
        done: list[foldjit.Module] = []
        thread = threading.Thread(target=lambda: done.append(foldjit.compile(SUM, "-DNEW")))
        thread.start()
        self.assertFalse(done)
        thread.join()
        self.assertTrue(done)
