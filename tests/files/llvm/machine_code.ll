; RUN: not foldjit opt %s 2>&1 | FileCheck %s
; RUN: foldjit opt %s --passes=none | grep -q fj.m.unheard
define i8 @f(i8 %x) {
; CHECK: machine_code.ll:[[@LINE+1]]:3: error: {{.*}} only with --passes=none
  %y = call i8 @fj.m.unheard(i8 %x, i8 %x)
  ret i8 %y
}
