// Runs a small script in Duktape, a JavaScript engine of some 100,000 lines.

#include "duktape.h"

#include <stdio.h>

static const char Script[] =
    "var words = [];\n"
    "for (var i = 0; i < 2000; i++)\n"
    "  words.push('word' + (i * 7919) % 2003);\n"
    "var length = 0;\n"
    "for (var round = 0; round < 150; round++)\n"
    "  length += words.slice().sort().join(' ').length;\n"
    "length;\n";

int main(void) {
  duk_context *engine = duk_create_heap_default();
  duk_eval_string(engine, Script);
  printf("sorted %.0f characters\n", duk_get_number(engine, -1));
  duk_destroy_heap(engine);
  return 0;
}
