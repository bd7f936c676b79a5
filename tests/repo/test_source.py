import pytest

from memory_atlas.repo.source import MAX_SOURCE_LENGTH, parse
from memory_atlas.repo.source.languages import LANGUAGES

SCRIPT = 'import a, {b as c} from "m"; // gone\nclass A { x = 1; f() { const local = 1 } }\nconst g = () => 1'
# Each file imports on its first line, and has the word `gone` in a comment.
SAMPLES = {
    "a.py": ("from .m import b as c  # gone\nclass A:\n x = 1\n def f(s):\n  local = 1", "A A.x A.f", ".m b"),
    "a.js": (SCRIPT, "A A.x A.f g", "m default b"),
    "a.tsx": (SCRIPT, "A A.x A.f g", "m default b"),
    "a.ts": ('export * from "m" // gone\nenum E { P, Q = 1 }\nconst { u, v: w } = o', "E E.P E.Q u w", "m *"),
    "a.go": ('import "a/m" // gone\ntype A struct{ x int }\nfunc (a *A[K]) f() {}', "A A.x A.f", "a/m"),
    "a.rs": ("use a::{b, c as d}; // gone\nstruct A;\nimpl<T> X for A<T> { fn f() {} }", "A A.f", "a b c"),
    "a.java": ("import a.B; // gone\nclass A { int x; void f() { int local; } }", "A A.x A.f", "a B"),
    "a.kt": ("import a.B as C // gone\nclass A(val x: Int) {\n fun f() {}\n}", "A A.x A.f", "a B"),
    "a.cs": ("using A.B; // gone\nclass A { int X { get; } void F() { int local; } }", "A A.X A.F", "A.B"),
    "a.rb": ('require "m" # gone\nmodule M\n class A\n  def ok?; end\n end\nend', "M M.A M.A.ok?", "m"),
    "a.php": ("<?php use M\\{B, C}; // gone\nclass A { public $x; function f() {} }", "A A.x A.f", "M B C"),
    "a.swift": ("import M // gone\nstruct A {\n var x = 1\n func f() {}\n}", "A A.x A.f", "M"),
    "a.c": (
        "#include <m.h>\nstruct a { int x; }; // gone\nstruct a *f(void) { int local; }",
        "a a.x f",
        "m.h",
    ),
    "a.cpp": ('#include "m.h"\nclass A { int x; }; // gone\nint *A::f() {}', "A A.x A.f", "m.h"),
    "a.scala": ("import a.{B, C => D} // gone\nobject A {\n def f = 1\n}", "A A.f", "a B C"),
    "a.ex": ("alias M.B, as: C # gone\ndefmodule A do\n def f(a) when a, do: 1\nend", "A A.f", "M.B"),
    "a.dart": (
        'import "m.dart"; // gone\nclass A { int x = 1; void f() { var local; } }',
        "A A.x A.f",
        "m.dart",
    ),
    "a.lua": ('local m = require("m") -- gone\nfunction A:f() local l = 1 end', "m A.f", "m"),
    "a.sh": ("source ./m.sh # gone\nX=1\nf() { local=1; }", "X f", "./m.sh"),
}


def test_every_language_has_a_sample():
    assert len(SAMPLES) == len(LANGUAGES)


@pytest.mark.parametrize("path", SAMPLES)
def test_declarations_imports_and_comments(path):
    text, declared, imported = SAMPLES[path]
    file = parse(path, text)
    assert [item.qualified_name for item in file.declarations] == declared.split()
    assert [(item.module, *item.names) for item in file.imports] == [tuple(imported.split())]
    assert not file.has_word("gone")
    assert file.tokens() == parse(path, text.replace("gone", "café 😀")).tokens()


def test_a_declaration_has_its_kind_lines_and_members():
    file = parse("a.py", "def f(): ...\n\n@final\nclass A:\n    def f(self):\n        pass\n\nx = 1\n")
    (found,) = file.find("A")
    assert (found.kind, found.first_line, found.last_line) == ("type", 3, 6)
    assert found.members == file.find("A::f")
    assert [item.kind for item in file.find("f") + found.members] == ["function", "method"]


@pytest.mark.parametrize(
    ("path", "before", "after", "is_same"),
    [
        ("a.py", "def f(a):\n  return g('x')", 'def f(\n a,\n):\n\t"Why."\n\t# How.\n\treturn g("x")', True),
        ("a.ts", "f('a', [1]);", 'f(\r\n  "a", /* why */\r\n  [1],\r\n)', True),
        ("a.py", "if a:\n  b()\n  c()", "if a:\n  b()\nc()", False),
        ("a.py", "x = (1,)", "x = (1)", False),
        ("a.ts", "f('a b')", "f('a  b')", False),
        ("a.ts", "f('// a')", "f('// b')", False),
    ],
)
def test_tokens_survive_only_comments_and_reformatting(path, before, after, is_same):
    assert (parse(path, before).tokens() == parse(path, after).tokens()) is is_same


def test_tokens_of_some_lines():
    file = parse("a.go", "var a = 1\nvar b = 2 // two\nvar c = 3\n")
    assert file.tokens(2, 2) == ["var", "b", "=", "2"]
    assert file.tokens(9, 12) == []


@pytest.mark.parametrize(
    ("path", "padding"),
    [("a.sql", ""), ("a.py", "\n" * MAX_SOURCE_LENGTH), ("a.js", "x;" * 9000), ("a.py", "#\n" * 1001)],
    ids=range(4),
)
def test_a_text_search_stands_in_for_the_parser(path, padding):
    file = parse(path, f"create table tax_rates (id int)\n{padding}")
    assert (file.is_parsed, file.declarations, file.imports) == (False, [], [])
    assert file.declares("tax_rates.id")
    assert not file.declares("tax_rate")


def test_the_same_content_is_parsed_once_however_it_is_saved():
    assert parse("a.py", "x = 1") is parse("b/c.py", "x = 1")
    assert parse("a.py", "x = 1\r\ny = (".encode("utf-16")).declares("x")
