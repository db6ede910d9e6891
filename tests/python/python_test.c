/* The Python package in the build folder. Its tests are in Python, beside this file. */
#include "support/python.h"
#include "support/shell.h"
#include "support/workspace.h"

#include <criterion/criterion.h>

TestSuite(python, .init = sandbox_enter);

static void run_tests(const char *python, const char *name)
{
    shell_output("PYTHONPATH='" PYTHON_PACKAGES ":" SOURCE_ROOT "/tests/python' "
                 "'%s' -B -X dev -m unittest %s",
                 python, name);
}

Test(python, checks_arguments)
{
    run_tests(python_with("sys"), "test_arguments");
}

Test(python, keeps_modules_and_releases_the_gil)
{
    run_tests(python_with("sys"), "test_modules");
}

Test(python, takes_numpys_arrays)
{
    run_tests(python_with("numpy"), "test_numpy");
}

static void run_example(const char *python, int number)
{
    shell_output("awk '/^```/ { on = $0 == \"```python\" && ++seen == %d; next } on' '" SOURCE_ROOT
                 "/docs/python.md' >app.py && grep -q assert app.py && "
                 "PYTHONPATH='" PYTHON_PACKAGES "' '%s' app.py",
                 number, python);
}

Test(python, runs_the_manuals_first_example)
{
    run_example(python_with("numpy"), 1);
}

Test(python, serves_scipy_and_numba)
{
    run_example(python_with("scipy, numba"), 2);
}

Test(python, gives_numpys_answers_in_the_benchmark)
{
    const char *output = shell_output("PYTHONPATH='" PYTHON_PACKAGES "' '%s' '" SOURCE_ROOT
                                      "/bench/from_python.py' --check-only",
                                      python_with("numpy"));
    ASSERT_CONTAINS(output, "1,000,000  right");
}

Test(python, is_installed_by_pip_with_its_own_compiler)
{
    const char *python = python_with("pip");
    shell_output("'%s' -m pip wheel -q --no-index --config-settings=build-dir='" BUILD_ROOT
                 "' '" SOURCE_ROOT
                 "/python' && '%s' -m pip install -q --no-index --target site *.whl",
                 python, python);
    text_write("app.py", "import foldjit\n"
                         "print(foldjit.compile('int f(void) { return 42; }').f())\n"
                         "print(open('/proc/self/maps').read())\n");
    const char *output = shell_output("PYTHONPATH=site env -u FOLDJIT_CC '%s' app.py", python);
    ASSERT_CONTAINS(output, "42\n");
    ASSERT_CONTAINS(output, "/site/foldjit/libfoldjit.so.0");
    shell_output("test -x site/foldjit/foldjit-cc -a -f site/foldjit/py.typed");
}
