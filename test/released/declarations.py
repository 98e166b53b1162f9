"""The public C++ declarations, from Clang's syntax tree of lib/include/bough."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from build_tree import Build, output

Node = dict[str, Any]

FUNCTIONS = {
    "CXXConstructorDecl",
    "CXXConversionDecl",
    "CXXDestructorDecl",
    "CXXMethodDecl",
    "FunctionDecl",
}
TEMPLATES = {
    "ClassTemplateDecl",
    "FunctionTemplateDecl",
    "TypeAliasTemplateDecl",
    "VarTemplateDecl",
}
TEMPLATE_PARAMETERS = {"NonTypeTemplateParmDecl", "TemplateTypeParmDecl"}


def children(node: Node, *kinds: str) -> list[Node]:
    return [it for it in node.get("inner", []) if not kinds or it.get("kind") in kinds]


def spelling(type: Node) -> str:
    """A type as it is written, but for the qualifiers that need not be."""
    return re.sub(r"\b(bough::|struct )", "", type["qualType"])


def parse(build: Build, headers: list[str]) -> list[Node]:
    """Each block of namespace bough. Every location in it names its file."""
    text = output(
        *(build.llvm("clang"), "-xc++", "-std=c++20", "-I", build.include, "-"),
        *("-fsyntax-only", "-Xclang", "-ast-dump=json"),
        *("-Xclang", "-ast-dump-filter=bough"),
        feed="".join(f"#include <bough/{header}>\n" for header in headers),
    )
    file = ""

    def name_file(node: Node) -> Node:
        # Clang leaves the file out for as long as it stays the same.
        nonlocal file
        if "offset" in node:
            file = node.setdefault("file", file)
        return node

    decoder = json.JSONDecoder(object_hook=name_file)
    starts = re.finditer(r"^\{", text, re.MULTILINE)
    return [decoder.raw_decode(text, start.start())[0] for start in starts]


class Interface:
    """What the headers declare in public, outside of namespace detail."""

    def __init__(self, build: Build) -> None:
        self.facts: set[str] = set()
        """Each is something that a user's source may rely on."""
        self.classes: set[str] = set()
        self.inherited_constructors: set[str] = set()
        self.symbols: set[str] = set()
        """The mangled names of the functions and variables."""
        self.undefined: set[str] = set()
        """Those of the symbols that the headers leave to the library."""
        self._names_by_file: dict[Path, set[str]] = {}
        self._details: dict[str, Node] = {}

        folder = build.include / "bough"
        headers = sorted(str(it.relative_to(folder)) for it in folder.rglob("*.h"))
        for block in parse(build, headers):
            if block["kind"] == "NamespaceDecl":
                self._namespace(block, "")
        self._note_offers(build, headers)

    def _note_offers(self, build: Build, headers: list[str]) -> None:
        """A header offers what it declares, and what its includes offer."""
        paths = [build.include / "bough" / header for header in headers]
        rules = output(
            build.llvm("clang"),
            "-xc++",
            "-std=c++20",
            "-I",
            build.include,
            "-MM",
            *paths,
        )
        for header, rule in zip(
            headers, rules.replace("\\\n", "").splitlines(), strict=True
        ):
            for file in re.split(r"(?<!\\) +", rule)[1:]:
                path = Path(file.replace("\\ ", " ")).resolve()
                for name in self._names_by_file.get(path, ()):
                    self.facts.add(f"<bough/{header}> offers {name}")

    def _namespace(self, namespace: Node, scope: str) -> None:
        if namespace.get("name") == "detail":
            for template in children(namespace, "ClassTemplateDecl"):
                self._details[template["name"]] = children(template, "CXXRecordDecl")[0]
            return
        scope += namespace["name"] + "::"
        for node in children(namespace):
            if node["kind"] == "NamespaceDecl":
                self._namespace(node, scope)
            elif self._declaration(node, scope):
                file = Path(node["loc"].get("expansionLoc", node["loc"])["file"])
                names = self._names_by_file.setdefault(file.resolve(), set())
                names.add(scope + node["name"])

    def _declaration(self, node: Node, scope: str) -> bool:
        """Notes a declaration. False if it is nothing that a user can rely on."""
        kind, name = node["kind"], scope + node.get("name", "")
        # A member that is defined outside of its class is known already.
        if node.get("isImplicit") or (
            "parentDeclContextId" in node and kind != "FunctionDecl"
        ):
            return False
        if kind in TEMPLATES:
            return self._template(node, scope)
        if kind in FUNCTIONS:
            self._function(node, name)
        elif kind == "CXXRecordDecl" and node.get("completeDefinition"):
            self._class(node, name)
        elif kind == "EnumDecl":
            self._enumeration(node, name)
        elif kind in ("TypeAliasDecl", "TypedefDecl"):
            self.facts.add(f"{name} = {spelling(node['type'])}")
        elif kind in ("FieldDecl", "VarDecl"):
            self.facts.add(f"{name}: {spelling(node['type'])}")
            self._symbol(node, defined="init" in node)
        elif kind == "UsingDecl":
            owner, member = scope.removesuffix("::"), node["name"].split("::")[-1]
            self.facts.add(f"{owner} uses {node['name']}")
            if owner.endswith(f"::{member}"):
                self.inherited_constructors.add(scope + member)
        else:
            return False
        return True

    def _symbol(self, node: Node, *, defined: bool) -> None:
        if symbol := node.get("mangledName"):
            self.symbols.add(symbol)
            if not defined:
                self.undefined.add(symbol)

    def _template(self, node: Node, scope: str) -> bool:
        parameters = children(node, *TEMPLATE_PARAMETERS)
        for place, parameter in enumerate(parameters, 1):
            what = spelling(parameter["type"]) if "type" in parameter else "typename"
            fact = f"{scope}{node['name']}: template parameter {place}"
            self.facts.add(f"{fact} is {what}")
            if "defaultArg" in parameter:
                self.facts.add(f"{fact} has a default")
        pattern = next(it for it in children(node) if it.get("name") == node["name"])
        return self._declaration(pattern, scope)

    def _function(self, node: Node, name: str) -> None:
        if node.get("explicitlyDeleted"):
            return
        defined = "explicitlyDefaulted" in node or bool(children(node, "CompoundStmt"))
        self._symbol(node, defined=defined or "pure" in node)
        type = spelling(node["type"])
        if "detail::" in type:
            return
        static = "static " if node.get("storageClass") == "static" else ""
        signature = f"{name}: {static}{type.removesuffix(' noexcept')}"
        self.facts.add(signature)
        if type.endswith(" noexcept"):
            self.facts.add(f"{signature} is noexcept")
        for place, parameter in enumerate(children(node, "ParmVarDecl"), 1):
            if "init" in parameter:
                self.facts.add(f"{signature} has a default for argument {place}")

    def _class(self, node: Node, name: str) -> None:
        self.classes.add(name)
        self.facts.add(f"{name} is a class")
        for base in node.get("bases", []):
            if base["access"] != "public":
                continue
            if detail := re.match(r"detail::(\w+)", spelling(base["type"])):
                # The base is free to change, but not the functions that it lends.
                for method in self._public(self._details[detail[1]]):
                    if method["kind"] == "CXXMethodDecl":
                        self.facts.add(f"{name}::{method['name']} is inherited")
            else:
                self.facts.add(f"{name} derives from {spelling(base['type'])}")
        if node["definitionData"].get("isAggregate"):
            self.facts.add(f"{name} is an aggregate")
            for place, field in enumerate(children(node, "FieldDecl"), 1):
                self.facts.add(f"{name}::{field['name']} is field {place}")
        for member in self._public(node):
            self._declaration(member, name + "::")
        for friend in children(node, "FriendDecl"):
            for function in children(friend, "FunctionDecl"):
                if not function.get("isImplicit"):
                    self._function(
                        function, f"{name} has the friend {function['name']}"
                    )

    @staticmethod
    def _public(record: Node) -> Iterator[Node]:
        access = "private" if record["tagUsed"] == "class" else "public"
        for member in children(record):
            if member["kind"] == "AccessSpecDecl":
                access = member["access"]
            elif access == "public":
                yield member

    def _enumeration(self, node: Node, name: str) -> None:
        underlying = node.get("fixedUnderlyingType", {"qualType": "int"})
        self.facts.add(f"{name} is an enumeration of {spelling(underlying)}")
        value = -1
        for enumerator in children(node, "EnumConstantDecl"):
            given = constant_in(enumerator)
            value = value + 1 if given is None else given
            self.facts.add(f"{name}::{enumerator['name']} = {value}")


def constant_in(node: Node) -> int | None:
    if node.get("kind") == "ConstantExpr":
        return int(node["value"])
    values = (constant_in(child) for child in children(node))
    return next((value for value in values if value is not None), None)


def surface(build: Build) -> set[str]:
    return Interface(build).facts
