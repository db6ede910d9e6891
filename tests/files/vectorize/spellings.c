// REQUIRES: x86_64
// RUN: foldjit explain %s --target=x86-64-v4 | FileCheck %s
#include <stdbool.h>
#include <stdint.h>

#define IN const
#define NAME(name) name
#include "../../programs/loops/spellings.h"

// CHECK: in two_arms: {{.*}} vectorised
// CHECK: in first_by_sign: {{.*}} vectorised
// CHECK: in first_by_flag: {{.*}} vectorised
// CHECK: in all_by_and: {{.*}} vectorised
// CHECK: in all_in_the_test: {{.*}} vectorised
// CHECK: in length: {{.*}} vectorised
// CHECK: in compare_strings: {{.*}} vectorised
// CHECK: in hash_string: {{.*}} vectorised
// CHECK: in hash_with_any_base: {{.*}} vectorised
// CHECK: in first_fall: {{.*}} vectorised
// CHECK: in first_of_both: {{.*}} vectorised
// CHECK: in sum_of_sums_downwards: {{.*}} vectorised
// CHECK: in last_repeat: {{.*}} vectorised
// CHECK: in words: {{.*}} vectorised
// CHECK: in saturate_by_headroom: {{.*}} vectorised
// CHECK: in saturate_by_builtin: {{.*}} vectorised
// CHECK: in saturate_when_asked: {{.*}} vectorised
// CHECK: in least_else_greatest: {{.*}} vectorised
// CHECK: in four_sums: {{.*}} vectorised
// CHECK: in sum_in_memory: {{.*}} vectorised
// CHECK: in count_in_memory: {{.*}} vectorised
// CHECK: in any_stride: {{.*}} vectorised
// CHECK: in quotients: {{.*}} vectorised
// CHECK: in sum_of_128_bits: {{.*}} vectorised
// CHECK: in wide_products: {{.*}} vectorised
// CHECK: in through_a_table: {{.*}} vectorised
// CHECK: in rectangle: {{.*}} vectorised
// CHECK: in rows: {{.*}} vectorised
