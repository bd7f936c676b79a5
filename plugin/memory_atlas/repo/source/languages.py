"""For each language that ast-grep parses, the kinds of node that declare, import, comment and quote."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from memory_atlas.repo.paths import extension_of


@dataclass(frozen=True, kw_only=True, eq=False)
class Language:
    """One grammar. Each string but `name` is a list with spaces between its items.

    A declaring node is written `kind`, or `kind:step:step` where its name is not in its `name` field. Each step
    is a field or, failing that, a kind of child.
    """

    name: str
    """As ast-grep spells it."""
    extensions: str
    types: str = ""
    functions: str = ""
    variables: str = ""
    """Constants, fields and the members of enums too."""
    modules: str = ""
    extenders: str = ""
    """Blocks that add members to a type which is declared elsewhere."""
    bodies: str = ""
    """Nodes, other than declared functions, within which a variable is local."""
    wrappers: str = ""
    """Nodes around a declaration that belong to its lines, such as `export`."""
    decorators: str = ""
    """Nodes before a declaration that belong to its lines."""
    imports: str = ""
    calls: str = ""
    """The kinds of call, where one of `importers` or `definers` may be called."""
    importers: str = ""
    definers: Mapping[str, str] = field(default_factory=dict)
    """Macros that declare their first argument, and the kind of thing that each declares."""
    comments: str = "comment"
    strings: str = "string"
    groups: str = ""
    """Nodes that layout alone, or a trailing comma, marks out."""


_JAVASCRIPT = Language(
    name="javascript",
    extensions=".js .jsx .mjs .cjs",
    types="class_declaration",
    functions="function_declaration generator_function_declaration method_definition",
    variables="variable_declarator field_definition:property pair:key",
    bodies="arrow_function function_expression for_statement",
    wrappers="export_statement lexical_declaration variable_declaration",
    decorators="decorator",
    imports="import_statement export_statement",
    calls="call_expression",
    importers="require import",
    strings="string template_string regex",
)
_TYPESCRIPT = replace(
    _JAVASCRIPT,
    name="typescript",
    extensions=".ts .mts .cts",
    types="class_declaration abstract_class_declaration interface_declaration enum_declaration "
    "type_alias_declaration",
    functions=f"{_JAVASCRIPT.functions} function_signature method_signature abstract_method_signature",
    variables="variable_declarator public_field_definition property_signature pair:key enum_assignment enum_body",
    modules="internal_module",
    wrappers=f"{_JAVASCRIPT.wrappers} ambient_declaration",
)
_C = Language(
    name="c",
    extensions=".c",
    types="struct_specifier union_specifier enum_specifier type_definition:declarator",
    functions="function_definition:declarator preproc_function_def",
    variables="declaration:declarator field_declaration:declarator enumerator preproc_def",
    imports="preproc_include",
    strings="string_literal char_literal",
)
LANGUAGES = (
    Language(
        name="python",
        extensions=".py .pyi",
        types="class_definition type_alias_statement:left",
        functions="function_definition",
        variables="assignment:left",
        wrappers="decorated_definition",
        imports="import_statement import_from_statement",
        groups="block tuple",
    ),
    _JAVASCRIPT,
    _TYPESCRIPT,
    replace(_TYPESCRIPT, name="tsx", extensions=".tsx"),
    Language(
        name="go",
        extensions=".go",
        types="type_spec type_alias",
        functions="function_declaration method_declaration method_elem",
        variables="const_spec var_spec field_declaration",
        bodies="func_literal",
        imports="import_spec",
        strings="interpreted_string_literal raw_string_literal rune_literal",
    ),
    Language(
        name="rust",
        extensions=".rs",
        types="struct_item enum_item union_item trait_item type_item associated_type",
        functions="function_item function_signature_item macro_definition",
        variables="const_item static_item field_declaration enum_variant",
        modules="mod_item",
        extenders="impl_item:type",
        decorators="attribute_item",
        imports="use_declaration extern_crate_declaration",
        comments="line_comment block_comment",
        strings="string_literal raw_string_literal char_literal",
    ),
    Language(
        name="java",
        extensions=".java",
        types="class_declaration interface_declaration enum_declaration record_declaration "
        "annotation_type_declaration",
        functions="method_declaration constructor_declaration annotation_type_element_declaration",
        variables="variable_declarator enum_constant",
        bodies="block",
        wrappers="field_declaration constant_declaration",
        imports="import_declaration",
        comments="line_comment block_comment",
        strings="string_literal character_literal",
    ),
    Language(
        name="kotlin",
        extensions=".kt .kts",
        types="class_declaration:type_identifier object_declaration:type_identifier type_alias:type_identifier",
        functions="function_declaration:simple_identifier",
        variables="property_declaration:variable_declaration:simple_identifier enum_entry:simple_identifier "
        "class_parameter:simple_identifier",
        bodies="lambda_literal anonymous_initializer",
        imports="import_header",
        comments="line_comment multiline_comment",
        strings="string_literal",
    ),
    Language(
        name="csharp",
        extensions=".cs",
        types="class_declaration interface_declaration struct_declaration enum_declaration record_declaration "
        "delegate_declaration",
        functions="method_declaration constructor_declaration local_function_statement",
        variables="variable_declarator property_declaration event_declaration enum_member_declaration",
        modules="namespace_declaration",
        bodies="block",
        wrappers="variable_declaration field_declaration event_field_declaration",
        imports="using_directive",
        strings="string_literal verbatim_string_literal raw_string_literal interpolated_string_expression",
    ),
    Language(
        name="ruby",
        extensions=".rb .rake .gemspec",
        types="class",
        functions="method singleton_method",
        variables="assignment:left",
        modules="module",
        bodies="block do_block",
        calls="call",
        importers="require require_relative load",
        strings="string heredoc_body regex",
    ),
    Language(
        name="php",
        extensions=".php",
        types="class_declaration interface_declaration trait_declaration enum_declaration",
        functions="function_definition method_declaration",
        variables="const_element property_element enum_case",
        wrappers="const_declaration property_declaration",
        imports="namespace_use_declaration require_expression require_once_expression include_expression "
        "include_once_expression",
        strings="string encapsed_string heredoc nowdoc",
    ),
    Language(
        name="swift",
        extensions=".swift",
        types="class_declaration protocol_declaration typealias_declaration:type_identifier",
        functions="function_declaration:simple_identifier protocol_function_declaration:simple_identifier",
        variables="property_declaration protocol_property_declaration enum_entry",
        bodies="lambda_literal computed_property init_declaration",
        imports="import_declaration",
        comments="comment multiline_comment",
        strings="line_string_literal multi_line_string_literal raw_string_literal",
    ),
    _C,
    replace(
        _C,
        name="cpp",
        extensions=".cpp .cc .cxx .h .hh .hpp .hxx .cu .cuh",
        types=f"{_C.types} class_specifier alias_declaration",
        modules="namespace_definition",
        bodies="lambda_expression",
        wrappers="template_declaration",
        strings=f"{_C.strings} raw_string_literal",
    ),
    Language(
        name="scala",
        extensions=".scala .sc",
        types="class_definition object_definition trait_definition enum_definition type_definition",
        functions="function_definition function_declaration",
        variables="val_definition:pattern var_definition:pattern val_declaration simple_enum_case full_enum_case "
        "class_parameter",
        bodies="block",
        imports="import_declaration",
        comments="comment block_comment",
        strings="string interpolated_string",
    ),
    Language(
        name="elixir",
        extensions=".ex .exs",
        calls="call",
        importers="alias import require use",
        definers=dict.fromkeys(("defmodule", "defprotocol"), "module")
        | dict.fromkeys(("def", "defp", "defmacro", "defmacrop", "defguard", "defdelegate"), "function"),
        strings="string charlist sigil",
    ),
    Language(
        name="dart",
        extensions=".dart",
        types="class_declaration enum_declaration mixin_declaration extension_declaration "
        "type_alias:type_identifier",
        functions="function_signature getter_signature setter_signature constructor_signature "
        "factory_constructor_signature",
        variables="static_final_declaration initialized_identifier enum_constant",
        bodies="function_body",
        wrappers="method_signature method_declaration function_declaration getter_declaration declaration",
        imports="library_import library_export",
        comments="comment block_comment documentation_block_comment",
        strings="string_literal",
    ),
    Language(
        name="lua",
        extensions=".lua",
        functions="function_declaration",
        variables="assignment_statement:variable_list:name",
        bodies="function_definition",
        calls="function_call",
        importers="require",
    ),
    Language(
        name="bash",
        extensions=".sh .bash",
        functions="function_definition",
        variables="variable_assignment",
        calls="command",
        importers="source .",
        strings="string raw_string heredoc_body",
    ),
)
_BY_EXTENSION = {extension: language for language in LANGUAGES for extension in language.extensions.split()}


def language_of(path: str) -> Language | None:
    """The grammar for a file, or None if the parser has none."""
    return _BY_EXTENSION.get(extension_of(path))
