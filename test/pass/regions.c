// RUN: bough-cc -c %s -o /dev/null 2>&1 | FileCheck %s
#include <bough.h>
void dynamic(const char *name) {
  // CHECK: regions.c:[[@LINE+1]]: a region's name must be a string literal
  bough_region_begin(name);
  bough_region_end();
}
void unmatched(void) {
  // CHECK: regions.c:[[@LINE+1]]: this ends a region that does not begin
  bough_region_end();
}
