"""test_surface.py BUILD: what breaks a user loses an item, and an addition does not."""

import sys
import tempfile
import unittest
from pathlib import Path

import declarations
import json_keys
import options
import python_names
from build_tree import Build

HEADER = """
#include "bough/Base.h"
namespace bough {
enum class Kind { Loop, Region = 5, Library };
struct Row { int self; int inclusive; };
class Tree {
public:
  int depth(int limit = 0) const;
private:
  int secret();
};
namespace detail { void helper(); }
}
"""
BASE = "namespace bough { void load(); }"
HELP = """
  -n,--limit N              Rows to show
  --by WHICH                What a row is:
                            function (default), file
"""


def declared(header: str, base: str = BASE) -> set[str]:
    build = Build(Path(sys.argv[1]))
    with tempfile.TemporaryDirectory() as folder:
        build.include = Path(folder)
        (build.include / "bough").mkdir()
        (build.include / "bough/Tree.h").write_text(header)
        (build.include / "bough/Base.h").write_text(f"#pragma once\n{base}")
        return declarations.surface(build)


class Losses(unittest.TestCase):
    def test_declarations_that_break(self) -> None:
        released = declared(HEADER)
        for old, new, item in (
            ("Region = 5, ", "", "bough::Kind::Library = 6"),
            ("int self;", "int calls; int self;", "bough::Row::self is field 1"),
            ("int self", "long self", "bough::Row::self: int"),
            ("Row {", "Row { Row();", "bough::Row is an aggregate"),
            ("public:", "", "bough::Tree::depth: int (int) const"),
            (
                " = 0",
                "",
                "bough::Tree::depth: int (int) const has a default for argument 1",
            ),
            ('#include "bough/Base.h"', "", "<bough/Tree.h> offers bough::load"),
        ):
            with self.subTest(item):
                self.assertIn(item, released - declared(HEADER.replace(old, new)))

    def test_declarations_that_do_not(self) -> None:
        changed = (
            HEADER.replace("secret", "other")
            .replace("helper", "other")
            .replace("int inclusive;", "int inclusive; int calls;")
            .replace("const;", "const noexcept;")
        )
        self.assertLess(declared(HEADER), declared(changed))
        moved = HEADER.replace('#include "bough/Base.h"', BASE)
        self.assertLess(declared(HEADER), declared('#include "bough/Base.h"', moved))

    def test_options(self) -> None:
        def lost(old: str, new: str) -> set[str]:
            after = options.describe("top", HELP.replace(old, new))
            return set(options.describe("top", HELP)) - set(after)

        self.assertEqual(lost("-n,", ""), {"top -n VALUE"})
        self.assertEqual(lost(", file", ""), {"top --by file"})
        self.assertEqual(lost(" (default)", ""), {"top --by function is the default"})
        self.assertEqual(lost("file", "line, file"), set())

    def test_json(self) -> None:
        rows = {"rows": [{"name": "f"}, {"self": {"after": 1}}]}
        self.assertEqual(
            set(json_keys.paths(rows)),
            {".rows", ".rows[].name", ".rows[].self", ".rows[].self.after"},
        )

    def test_every_view_has_its_keys_listed(self) -> None:
        offered = options.surface(Build(Path(sys.argv[1])))
        views = {item.split()[1] for item in offered if item.endswith(" --json")}
        self.assertEqual({it.split()[0] for it in json_keys.VARIANTS}, views)

    def test_python(self) -> None:
        def lost(function: object) -> set[str]:
            released = python_names.describe_call("f", lambda path, metric=None: 0)
            return set(released) - set(python_names.describe_call("f", function))

        self.assertEqual(lost(lambda path, metric=None, more=1: 0), set())
        self.assertEqual(
            lost(lambda path, *, metric=None: 0), {"f() takes metric as argument 2"}
        )
        self.assertEqual(lost(lambda path, metric=None, *, more: 0), {"f() needs path"})


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
