"""Writes random C++ programs full of calls, recursion, loops and exceptions.

Built with -DCOUNT and linked with Oracle.cpp, a program counts its own contexts.
Otherwise the counting compiles to nothing, and leaves the optimizer a free hand.
"""

import random

PRELUDE = """\
#ifdef COUNT
struct Frame { Frame(const char *name, int line); ~Frame(); void iterate(); void *from; };
#define ENTER(name) Frame frame(name, 0)
#define REACH Frame loop(nullptr, __LINE__)
#define ITERATE loop.iterate()
#else
#define ENTER(name)
#define REACH
#define ITERATE
#endif
#define TIMES(n, body) { REACH; for (unsigned m = n; m > 0; m--) { ITERATE; body } }
#define UNTIL(test, body) { REACH; for (;;) { ITERATE; body if (test) break; } }
#define UNLESS(test, body) { REACH; for (;;) { ITERATE; if (!(test)) break; body } }
extern "C" int printf(const char *, ...);
static unsigned state = 1, sum, data[64];
static int fuel = 3000;
#define NEXT (state = state * 1664525 + 1013904223, state >> 16)
static unsigned twice(unsigned x) { ENTER("twice"); return 2 * x; }
static unsigned third(unsigned x) { ENTER("third"); return x % 3 ? x : twice(x); }
void tidy() noexcept { ENTER("tidy"); sum++; }
struct Guard { ~Guard() { ENTER("Guard::~Guard"); tidy(); } };
"""

HINTS = ["", "static", "inline", "static inline", "__attribute__((noinline))"]


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.functions = self.random.randint(3, 9)
        self.current = 0
        self.names = 0
        # A function that is always inlined must not be part of a recursion.
        self.forced = self.random.choice([self.functions - 1, None])

    def name(self) -> str:
        self.names += 1
        return f"v{self.names}"

    def test(self) -> str:
        atoms = ["NEXT % 2", "NEXT % 5 == 0", "x & 1", "third(NEXT) % 4 == 1"]
        left, right = (f"({self.random.choice(atoms)})" for _ in range(2))
        return self.random.choice(
            [left, left, f"{left} && {right}", f"{left} || {right}"]
        )

    def call(self) -> str:
        if self.current == self.forced:
            return "third(x)"
        ahead = range(self.current + 1, self.functions)
        if ahead and self.random.random() < 0.7:
            return f"f{self.random.choice(ahead)}(x + 1)"
        if self.random.random() < 0.3:
            return f"table[NEXT % {self.functions}](x)"
        return f"f{self.random.randrange(self.functions)}(x / 2)"

    def block(self, depth: int, in_loop: bool) -> str:
        count = self.random.randint(1, 3)
        return "\n".join(self.statement(depth, in_loop) for _ in range(count))

    def loop(self, depth: int) -> str:
        i, bound = self.name(), self.random.choice(["3", "x % 4", "NEXT % 4"])
        body = f"{{ ITERATE;\n{self.block(depth - 1, True)}\n}}"
        call = f"{{ sum += {self.call()} * 0; if ({self.test()}) {{ x++; break; }} }}"
        heads = [
            f"for (unsigned {i} = 0, n = {bound}; {i} < n; {i}++) {body}",
            f"for (unsigned {i} = twice(0); third({i}) < 3; {i}++) {body}",
            f"for (Guard {i}; ({self.test()}) && NEXT % 2;) {body}",
            f"unsigned {i} = {bound}; while ({i}--) {body}",
            f"while (unsigned {i} = NEXT % 2) {body}",
            f"unsigned {i} = 0; do {body} while (++{i} < 2);",
            f"unsigned three[3] = {{}}; for (unsigned {i} : three) {body}",
            f"for (unsigned {i} = 0; {i} < x % 64; {i}++) {{ ITERATE; data[{i}] += twice({i}); }}",
            f"for (unsigned {i} = 0; {i} < 40; {i}++) {{ ITERATE; data[{i}] = third(data[{i}] + x); }}",
        ]
        macros = [
            f"TIMES({bound}, {call})",
            f"UNTIL(NEXT % 2, {call})",
            f"UNLESS(NEXT % 2, {call})",
        ]
        return self.random.choice([f"{{ REACH; {head} }}" for head in heads] + macros)

    def statement(self, depth: int, in_loop: bool) -> str:
        if depth > 0 and self.random.random() < 0.6:
            kind = self.random.choice(["loop", "loop", "if", "try", "guard", "switch"])
            if kind == "loop":
                return self.loop(depth)
            first, second = (self.block(depth - 1, in_loop) for _ in range(2))
            return {
                "if": f"if ({self.test()}) {{\n{first}\n}} else {{\n{second}\n}}",
                "try": f"try {{\n{first}\n}} catch (int) {{\n{second}\n}}",
                "guard": f"{{ Guard {self.name()};\n{first}\n}}",
                "switch": f"switch (NEXT % 3) {{ case 0: {{\n{first}\n}} case 1: {{\n{second}\n}} }}",
            }[kind]
        leaving = [f"return {self.call()};", f"return 1 + {self.call()};", "throw 1;"]
        if in_loop:
            leaving += ["break;", "continue;", "{ tidy(); break; }"]
        return self.random.choice(
            [
                f"x += {self.call()};",
                f"{self.call()};",
                "sum += x & 2 ? twice(x) : third(x);",
                f"if ({self.test()}) {self.random.choice(leaving)}",
            ]
        )

    def program(self) -> str:
        heads = [
            f"{self.random.choice(HINTS)} unsigned f{index}(unsigned x)"
            for index in range(self.functions)
        ]
        if self.forced is not None:
            heads[-1] = (
                f"__attribute__((always_inline)) inline unsigned f{self.forced}(unsigned x)"
            )
        names = ", ".join(f"f{index}" for index in range(self.functions))
        lines = [f"{head};" for head in heads]
        lines.append(f"unsigned (*table[])(unsigned) = {{{names}}};")
        for self.current, head in enumerate(heads):
            lines += [
                f'{head} {{ ENTER("f{self.current}");',
                "if (--fuel < 0) return x;",
                self.block(3, False),
                self.random.choice(
                    ["return x;", f"return NEXT % 4 ? x : {self.call()};"]
                ),
                "}",
            ]
        lines += [
            'int main() { ENTER("main");',
            "TIMES(20, try { sum += f0(m); } catch (int) { tidy(); })",
            'printf("%u %u %u\\n", sum, state, data[7]);\n}\n',
        ]
        return PRELUDE + "\n".join(lines)


def generate(seed: int) -> str:
    return Generator(seed).program()
