ACLOCAL_AMFLAGS = -I m4
AM_MAKEFLAGS = --no-print-directory
AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src -I$(srcdir)/include $(JANSSON_CFLAGS)
AM_CFLAGS = -std=c11 -ffp-contract=off $(WARNING_CFLAGS)

# Each folder's module.am adds its files to these.
bin_PROGRAMS =
pkglibexec_PROGRAMS =
check_PROGRAMS =
EXTRA_PROGRAMS =
lib_LTLIBRARIES =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST =

# What the library and the compiler share, and the compiler short of its back end.
noinst_LTLIBRARIES = libbase.la
libbase_la_SOURCES =
noinst_LIBRARIES = libcompiler.a
libcompiler_a_SOURCES =
COMPILER_LIBS = libcompiler.a libbase.la $(JANSSON_LIBS) -lm

include src/base/module.am
include src/target/module.am
include src/ir/module.am
include src/ir/parse/module.am
include src/cfront/module.am
include src/cfront/preprocess/module.am
include src/analysis/module.am
include src/opt/module.am
include src/math/module.am
include src/reduce/module.am
include src/parallel/module.am
include src/plan/module.am
include src/vectorize/module.am
include src/legalize/module.am
include src/backend/module.am
include src/driver/module.am
include src/runtime/module.am
include src/measure/module.am
include src/cli/module.am
include python/module.am
include examples/module.am
include bench/module.am
include tests/module.am

dist_doc_DATA = README.md NEWS
pagesdir = $(docdir)/docs
pages_DATA = $(wildcard $(srcdir)/docs/*.md) docs/speed.svg
internalsdir = $(pagesdir)/internals
internals_DATA = $(wildcard $(srcdir)/docs/internals/*.md)
EXTRA_DIST += quickstart docs
DISTCLEANFILES = gccjit/libgccjit.h

# How .ci/lint should read the sources, from the top of the source tree.
.PHONY: lint-flags
lint-flags:
	@echo -std=c11 -D_GNU_SOURCE -Isrc -Iinclude -Itests -I$(abs_builddir) \
		-isystem $(abs_builddir)/gccjit \
		$(JANSSON_CFLAGS) $(CRITERION_CFLAGS) $(LLVM_CFLAGS) $(PYTHON_CPPFLAGS) \
		$(patsubst %,-D%='"x"',PACKAGE_VERSION SOURCE_ROOT BUILD_ROOT FILECHECK BENCH_SOURCES \
			BENCH_PROGRAMS ORC_CLANG)
