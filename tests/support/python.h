/* The Python that tests run. */
#ifndef SUPPORT_PYTHON_H
#define SUPPORT_PYTHON_H

/* For $PYTHONPATH: where the package is in the build folder. */
#define PYTHON_PACKAGES BUILD_ROOT "/python/package"

/* One that has the module `name` and can load foldjit's package. Without one, skips the test. */
const char *python_with(const char *name);

#endif
