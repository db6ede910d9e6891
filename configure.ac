AC_PREREQ([2.69])
AC_INIT([foldjit], [0.2.0])
AC_CONFIG_SRCDIR([src/ir/ir.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AM_INIT_AUTOMAKE([foreign subdir-objects -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
: ${AR_FLAGS=cr}
AM_PROG_AR
AC_SUBST([ARFLAGS], [$AR_FLAGS])
dnl The static library is not left to libtool: see src/runtime/module.am.
LT_INIT([disable-static])
AC_CHECK_TOOL([OBJCOPY], [objcopy], [objcopy])
m4_ifndef([PKG_PROG_PKG_CONFIG], [m4_fatal([install the package pkg-config])])
PKG_PROG_PKG_CONFIG

dnl Every missing package is named at once, by its Debian name.
missing=
gcc_version=`gcc -dumpversion 2>/dev/null | cut -d. -f1`
AC_DEFUN([NEED_LIBRARY], [AC_CHECK_HEADER([$1],
  [AC_CHECK_LIB([$2], [$3], [:], [missing="$missing $4"])], [missing="$missing $4"])])

AS_IF([test -z "$PKG_CONFIG"], [missing="$missing pkg-config"])
PKG_CHECK_MODULES([JANSSON], [jansson], [], [missing="$missing libjansson-dev"])

dnl libgccjit.h may lie among GCC's own headers, which clang must not see. A link to it in a folder
dnl of its own serves other compilers and the linter.
gccjit_header=`gcc -print-file-name=include/libgccjit.h 2>/dev/null`
AS_IF([test -f "$gccjit_header"], [
  AS_MKDIR_P([gccjit])
  ln -sf "$gccjit_header" gccjit/
  AC_PREPROC_IFELSE([AC_LANG_SOURCE([[#include <libgccjit.h>]])], [], [
    gccjit_library=`gcc -print-file-name=libgccjit.so`
    CPPFLAGS="$CPPFLAGS -isystem gccjit"
    LDFLAGS="$LDFLAGS -L`AS_DIRNAME(["$gccjit_library"])`"])])
NEED_LIBRARY([libgccjit.h], [gccjit], [gcc_jit_context_new_bitcast],
  [libgccjit-${gcc_version:-VERSION}-dev])
AC_SUBST([GCCJIT_LIBS], [-lgccjit])

AC_CHECK_HEADER([xxhash.h], [], [missing="$missing libxxhash-dev"])
AS_IF([test -n "$missing"], [AC_MSG_ERROR([install these packages:$missing])])

AC_CHECK_FUNC([posix_spawn_file_actions_addclosefrom_np], [],
  [AC_MSG_ERROR([glibc 2.34 or later is needed])])

dnl The Python package is built where it can be. It goes where that Python looks under the prefix.
AC_ARG_WITH([python], [AS_HELP_STRING([--without-python], [leave out the Python package])])
AC_ARG_VAR([PYTHON], [the Python, 3.11 or later, to build the package for])
AC_PATH_PROG([PYTHON], [python3])
dnl make bench takes PYTHON from the environment, which a variable in the Makefile would hide.
AM_SUBST_NOTMAKE([PYTHON])
AC_SUBST([CONFIGURED_PYTHON], [$PYTHON])
have_python=no
AS_IF([test "$with_python" != no &&
       "$PYTHON" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null], [
  PYTHON_CPPFLAGS="-isystem `"$PYTHON" -c 'import sysconfig; print(sysconfig.get_path("include"))'`"
  own_cppflags=$CPPFLAGS
  CPPFLAGS="$CPPFLAGS $PYTHON_CPPFLAGS"
  AC_CHECK_HEADER([Python.h], [have_python=yes], [], [/* It must come first. */])
  CPPFLAGS=$own_cppflags])
AS_IF([test $have_python = yes],
  [pythondir='${exec_prefix}'/`"$PYTHON" "$srcdir/python/site_folder.py" "$exec_prefix" "$prefix" \
     "$ac_default_prefix"`],
  [test "$with_python" = yes],
  [AC_MSG_ERROR([Python 3.11 or later is needed, with its headers: install python3-dev])],
  [test "$with_python" != no],
  [AC_MSG_NOTICE([for the Python package, install python3-dev, 3.11 or later])])
AC_SUBST([PYTHON_CPPFLAGS])
AC_SUBST([pythondir])
AM_CONDITIONAL([HAVE_PYTHON], [test $have_python = yes])

dnl The product builds without these.
PKG_CHECK_MODULES([CRITERION], [criterion], [], [missing="$missing libcriterion-dev"])
llvm_folders=`printf ':%s' /usr/lib/llvm-*/bin`
AC_PATH_PROG([FILECHECK], [FileCheck], [], [$PATH$llvm_folders])
AS_IF([test -z "$FILECHECK"], [missing="$missing llvm-VERSION-tools"])
AS_IF([test -n "$missing"], [AC_MSG_NOTICE([for make check, install these packages:$missing])])
AC_SUBST([MISSING_FOR_TESTS], [$missing])
AM_CONDITIONAL([HAVE_TEST_TOOLS], [test -z "$missing"])

dnl make bench times LLVM's JIT too, if a recent one is there with its clang.
AC_PATH_PROGS([LLVM_CONFIG], [llvm-config-23 llvm-config-22 llvm-config-21])
AS_IF([test -n "$LLVM_CONFIG" && test -f "`$LLVM_CONFIG --includedir`/llvm-c/LLJIT.h"],
  [AC_PATH_PROG([ORC_CLANG], [clang], [], [`$LLVM_CONFIG --bindir`])
   AC_SUBST([LLVM_CFLAGS], ["-isystem `$LLVM_CONFIG --includedir`"])
   AC_SUBST([LLVM_LIBS], ["-L`$LLVM_CONFIG --libdir` `$LLVM_CONFIG --libs`"])])
AM_CONDITIONAL([HAVE_ORC], [test -n "$ORC_CLANG"])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make warnings errors])])
WARNING_CFLAGS="-Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
-Wformat=2 -Wundef -Wvla -Wwrite-strings"
AS_IF([test "$enable_werror" = yes], [WARNING_CFLAGS="$WARNING_CFLAGS -Werror"])
AC_SUBST([WARNING_CFLAGS])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
