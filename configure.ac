AC_PREREQ([2.69])
AC_INIT([foldjit], [0.1.0])
AC_CONFIG_SRCDIR([src/ir/ir.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AM_INIT_AUTOMAKE([foreign subdir-objects -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
LT_INIT([disable-static])
PKG_PROG_PKG_CONFIG

PKG_CHECK_MODULES([JANSSON], [jansson], [], [AC_MSG_ERROR([install libjansson-dev])])
PKG_CHECK_MODULES([CRITERION], [criterion], [], [AC_MSG_ERROR([install libcriterion-dev])])
AC_SUBST([GCCJIT_LIBS], [-lgccjit])
AC_SUBST([CPU_FEATURES_LIBS], [-lcpu_features])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make warnings errors])])
WARNING_CFLAGS="-Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
-Wformat=2 -Wundef -Wvla -Wwrite-strings"
AS_IF([test "$enable_werror" = yes], [WARNING_CFLAGS="$WARNING_CFLAGS -Werror"])
AC_SUBST([WARNING_CFLAGS])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
