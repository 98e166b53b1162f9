"""Writes random C++ programs full of calls, recursion, loops, jumps, exceptions,
virtual bases and coroutines.

Built with -DCOUNT and linked with Oracle.cpp, a program counts its own contexts.
Otherwise the counting compiles to nothing, and leaves the optimizer a free hand.
"""

import random
import re

HINTS = ["", "static", "inline", "static inline", "__attribute__((noinline))"]


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.functions = self.random.randint(3, 6)
        self.current = 0
        self.has_coroutine = self.random.random() < 0.5
        self.in_coroutine = False
        self.handlers = 0  # How many `catch` blocks are open.
        self.tasks: list[str] = []  # The coroutines that are in scope.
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

    def body(self) -> str:
        return self.block(self.random.choice([2, 2, 3]), False)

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

    def variable(self) -> str:
        """Declares something that has a destructor."""
        name, kind = self.name(), self.random.choice(["Left", "Both", "Heir"])
        return self.random.choice(
            [
                f"Guard {name}",
                f"Ward {name}",
                f"{kind} {name}(x)",
                f"Owner {name}{{new {kind}(x)}}",
            ]
        )

    def task(self, depth: int, in_loop: bool) -> str:
        name = self.name()
        self.tasks.append(name)
        block = self.block(depth - 1, in_loop)
        self.tasks.pop()
        return f"{{ Task {name} = steps(x);\n{block}\n}}"

    def statement(self, depth: int, in_loop: bool) -> str:
        if depth > 0 and self.random.random() < 0.6:
            kind = self.random.choice(["loop", "loop", "if", "try", "guard", "switch"])
            if kind == "loop":
                return self.loop(depth)
            if kind == "guard" and self.has_coroutine and self.random.random() < 0.5:
                return self.task(depth, in_loop)
            first = self.block(depth - 1, in_loop)
            self.handlers += kind == "try"
            second = self.block(depth - 1, in_loop)
            self.handlers -= kind == "try"
            return {
                "if": f"if ({self.test()}) {{\n{first}\n}} else {{\n{second}\n}}",
                "try": f"try {{\n{first}\n}} catch (int) {{\n{second}\n}}",
                "guard": f"{{ {self.variable()};\n{first}\n}}",
                "switch": f"switch (NEXT % 3) {{ case 0: {{\n{first}\n}} case 1: {{\n{second}\n}} }}",
            }[kind]
        if self.tasks and self.random.random() < 0.4:
            task = self.random.choice(self.tasks)
            return self.random.choice([f"{task}.resume();", f"pull({task});"])
        if self.in_coroutine and not self.handlers and self.random.random() < 0.4:
            return "SUSPEND"
        back = "co_return" if self.in_coroutine else "return"
        leaving = [f"{back} {self.call()};", f"{back} 1 + {self.call()};", "throw 1;"]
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
        if self.has_coroutine:
            self.in_coroutine = True
            lines += [
                'Task steps(unsigned x) { ENTER("steps");',
                "if (--fuel < 0) co_return x;",
                self.body(),
                "SUSPEND co_return x;\n}",
            ]
            self.in_coroutine = False
        for self.current, head in enumerate(heads):
            jumps = self.current != self.forced and self.random.random() < 0.3
            lines += [
                f'{head} {{ ENTER("f{self.current}");',
                "if (--fuel < 0) return x;",
                Jumps(self).body() if jumps else self.body(),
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
        return number_loops("\n".join(['#include "Prelude.h"', *lines]))


class Jumps:
    """Writes a body whose labels lie in and around its loops, with jumps of every
    kind between them. It has no scopes, as a computed `goto` may not leave one."""

    def __init__(self, outer: Generator) -> None:
        self.outer, self.random = outer, outer.random
        self.labels: list[str] = []
        self.counters: list[str] = []
        self.loops: list[str] = []  # Those that are open, as number_loops wants them.

    def place(self) -> str:
        return f'WITHIN("{" ".join(self.loops)}");'

    def label(self) -> str:
        self.labels.append(self.outer.name())
        return f"{self.labels[-1]}: {self.place()}"

    def block(self, depth: int) -> str:
        count = self.random.randint(2, 3)
        return "\n".join(self.statement(depth) for _ in range(count))

    def loop(self, depth: int) -> str:
        i = self.outer.name()
        self.counters.append(i)
        self.loops.append(f"<{i}>")
        reach = f"/*{i}*/ {self.place()}"
        body = f"{{ ITERATE;\n{self.block(depth - 1)}\n}}"
        self.loops.pop()
        head = self.random.choice(
            [
                f"for ({i} = 0; third({i}) < 3; {i}++) {body}",
                f"{i} = 0; while ({i}++ < x % 4) {body}",
                f"{i} = 0; do {body} while (++{i} < 2);",
                f"for (;;) {body[:-1]} if (NEXT % 2) break; }}",
            ]
        )
        return f"{reach} {head} {self.place()}"

    def dispatch(self) -> str:
        """Handlers in the manner of an interpreter. The last one falls through."""
        first, second = self.label(), self.label()
        one, other = self.labels[-2:]
        call = f"x += {self.outer.call()};"
        return (
            f"goto *(NEXT % 2 ? &&{one} : &&{other});\n"
            f"{first} {call} {'continue;' if self.loops else ''}\n{second}"
        )

    def statement(self, depth: int) -> str:
        if depth > 0 and self.random.random() < 0.5:
            return self.loop(depth)
        kind = self.random.choice(["call", "label", "jump", "jump", "dispatch", "exit"])
        if kind == "label":
            return f"{self.label()} tidy();"
        if kind == "dispatch":
            return self.dispatch()
        if kind == "exit" and self.loops:
            return f"if ({self.outer.test()}) {{ {self.label()} tidy(); break; }}"
        if kind == "jump":
            jump = self.random.choice(
                ["goto ?;", "goto *labels[NEXT % 3];", "JUMP_IF(NEXT % 2, ?);"]
            )
            return f"if (({self.outer.test()}) && --fuel > 0) {jump}"
        return f"x += {self.outer.call()};"

    def body(self) -> str:
        text = "\n".join([self.block(2), self.dispatch(), self.block(1)])
        text = "static void *const labels[] = {&&?, &&?, &&?};\n" + text
        text = re.sub(r"\?(?=[;,)}])", lambda _: self.random.choice(self.labels), text)
        return "".join(f"unsigned {i} = 0; " for i in self.counters) + text


def number_loops(text: str) -> str:
    """Replaces each <NAME> by the number of the line that holds /*NAME*/."""
    lines = {
        name: str(number)
        for number, line in enumerate(text.splitlines(), 1)
        for name in re.findall(r"/\*(v\d+)\*/", line)
    }
    return re.sub(r"<(v\d+)>", lambda match: lines[match[1]], text)


def generate(seed: int) -> str:
    return Generator(seed).program()
