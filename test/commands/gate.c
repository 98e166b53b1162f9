// `check` on programs that are built in the cost mode.
//
// RUN: %scratch && export GIT_DIR=none
// RUN: status() { bough "$@" 2>&1 && echo 'status 0' || echo "status $?"; }
// RUN: measure() { name=$1; shift; bough-cc -O2 --bough-mode=cost %s -o app "$@" && \
// RUN:   bough record -o $name.bough -- ./app 2> /dev/null; }
// RUN: measure old && bough baseline old.bough -o base.bough
// RUN: measure old && bough baseline old.bough -o - | cmp - base.bough
//
// Extracting a helper changes the counts, but not the cost.
// RUN: measure helper -DHELPER
// RUN: status check base.bough helper.bough | FileCheck %s --check-prefix=SAME
// SAME: No regression: cost {{.*}}, with +1% allowed
// SAME-NOT: dearer
// SAME: status 0
// RUN: not bough check base.bough helper.bough -m calls
//
// Work that adds no call or iteration is seen, and is named once.
// RUN: measure slow -DSLOW
// RUN: status check base.bough slow.bough | FileCheck %s --check-prefix=SLOW
// SLOW: Regression: cost {{[0-9,]+ -> [0-9,]+ \(\+[0-9.]+%\)}}, with +1% allowed
// SLOW: change of total of change at dearer
// SLOW-NEXT: {{(9[0-9]|10[0-9])%}} gate.c:{{[0-9]+}} main > loop@gate.c:{{[0-9]+}} > digest
// SLOW-NEXT: status 1
// RUN: not bough check base.bough slow.bough -f markdown | grep -E '^\| \+.* \| gate.c:[0-9]+ \| main'
// RUN: not bough check base.bough slow.bough --json | %python -c "import json, sys; \
// RUN:   found = json.load(sys.stdin); place, = found['dearer']; \
// RUN:   assert 'digest' in place['path'] and place['file'].endswith('gate.c'); \
// RUN:   assert place['change'] + found['rest'] == found['total']['change'] and not found['passed']"
// RUN: bough check slow.bough base.bough | grep cheaper
// RUN: bough diff old.bough slow.bough | grep -A1 dearer | grep digest
// RUN: bough history old.bough slow.bough | grep -E 'slow.bough +cost .* > digest'
//
// A part that is too small to move the total is judged on request.
// RUN: measure small -DLABELS=90 && bough check base.bough small.bough
// RUN: status check base.bough small.bough --each 'label|digest' | FileCheck %s --check-prefix=EACH
// EACH: Regression: {{.*}}; 1 of 2 parts rose by more
// EACH: label (fails)
// EACH: (iterations 60 -> 90)
// EACH: status 1
//
// RUN: measure other -O1 && (bough check base.bough other.bough || true) | grep 'built with other flags'
//
// Without cost on both sides the counts are judged, and the verdict says so.
// RUN: bough-cc -O2 %s -o app && bough record -o counts.bough -- ./app
// RUN: bough check counts.bough counts.bough | grep -e '--bough-mode=cost sees more'
// RUN: bough check counts.bough old.bough | grep 'No regression in calls.*counts.bough has no cost'

#ifndef LABELS
#define LABELS 60
#endif

volatile unsigned sink;

static unsigned scramble(unsigned h) { return (h ^ (h >> 7)) * 2654435761u; }

__attribute__((noinline)) unsigned digest(unsigned h) {
#ifdef HELPER
  h = scramble(h);
#else
  h = (h ^ (h >> 7)) * 2654435761u;
#endif
#ifdef SLOW
  h += h % 1009;
#endif
  return h;
}

__attribute__((noinline)) void label(void) {
  for (int i = 0; i < LABELS; i++)
    sink = sink * 31 + i;
}

int main(void) {
  for (int i = 0; i < 100000; i++)
    sink = digest(sink + i);
  label();
}
