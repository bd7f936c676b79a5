from memory_atlas.graph.coverage import governed_files


def kinds(repo):
    return {note.id: note.kind for note in repo.scan().project.notes.values()}


def test_every_plain_kind_is_found_with_no_configuration(repo):
    expected = {
        "AGENTS.md": "instructions",
        "api/CLAUDE.md": "instructions",
        ".github/copilot-instructions.md": "instructions",
        "guide/style.md": "instructions",
        ".cursor/rules/deep/a.mdc": "rule",
        ".windsurfrules": "rule",
        ".clinerules/a.md": "rule",
        ".claude/skills/email-templates/SKILL.md": "skill",
        "api/overview.md": "overview",
        "onboarding/api/tax.py.md": "file-note",
        "entities.md": "entity-catalog",
        "guide/tests.md": "linked",
    }
    repo.commit(
        dict.fromkeys(expected, "Text.")
        | {"AGENTS.md": "Follow @guide/style.md, and see [tests](guide/tests.md).", "api/tax.py": "x"}
        | {"guide/tests.md": "See [more](more.md).", "guide/more.md": "Two steps away."}
        | {"entities.md": "# Entities\n\n## Tax #1\n\nIn `api/tax.py`.\n\n## Glossary\n\nWords.\n"}
    )
    assert kinds(repo) == expected | {"entities.md#Tax #1": "entity"}


def test_a_name_alone_does_not_qualify_and_the_configuration_can_claim(repo):
    aside = [
        "docs/api/overview.md",
        "templates/app/AGENTS.md",
        "tests/fixtures/AGENTS.md",
        "vendor/a/CLAUDE.md",
    ]
    repo.commit(dict.fromkeys([*aside, "docs/agents.md"], "Text."))
    project = repo.scan().project
    assert (project.notes, [item.path for item in project.set_aside]) == ({}, aside)
    repo.commit(
        {"memory-atlas.toml": '[notes]\n"docs/api/overview.md" = "overview"\n"templates/**/*.md" = "rule"'}
    )
    assert kinds(repo) == {"docs/api/overview.md": "overview", "templates/app/AGENTS.md": "rule"}


def test_ignored_and_personal_files_never_become_notes(repo, tmp_path):
    (tmp_path / "outside.md").write_text("Private.")
    repo.link("out.md", "../outside.md")
    repo.link("GEMINI.md", "CLAUDE.local.md")
    imports = "@secret.md @CLAUDE.local.md @../outside.md @out.md [a](out.md)"
    repo.commit(
        {
            "AGENTS.md": imports,
            ".gitignore": "secret.md",
            "secret.md": "Private.",
            "CLAUDE.local.md": "Private.",
        }
    )
    notes = repo.scan().project.notes
    assert list(notes) == ["AGENTS.md", "GEMINI.md"]
    assert not any("Private" in note.text for note in notes.values())


def test_an_untracked_note_is_marked_and_absent_from_a_commit(repo):
    repo.commit({"AGENTS.md": "a"})
    repo.write({"50% #1/AGENTS.md": "b"})
    notes = repo.scan().project.notes
    assert {key: note.committed for key, note in notes.items()} == {
        "50%25 %231/AGENTS.md": False,
        "AGENTS.md": True,
    }
    assert list(repo.scan(at="HEAD").project.notes) == ["AGENTS.md"]


def test_a_pointer_lends_its_place_to_its_target(repo):
    repo.link("web/AGENTS.md", "../guide/web.md")
    repo.commit(
        {"guide/web.md": "See `app.ts`.", "web/app.ts": "a", "AGENTS.md": "b", "CLAUDE.md": "@AGENTS.md"}
    )
    project = repo.scan().project
    assert [note.id for note in project.graph.governing("web/app.ts")] == ["guide/web.md", "AGENTS.md"]
    assert [note.id for note in project.graph.citing("web/app.ts")] == ["guide/web.md"]
    assert project.notes["CLAUDE.md"].alias_of == "AGENTS.md"


def test_linked_notes_can_be_turned_off(repo):
    repo.commit({"AGENTS.md": "See `guide.md`.", "guide.md": "a", "memory-atlas.toml": "linked = false"})
    assert kinds(repo) == {"AGENTS.md": "instructions"}


def test_a_symlinked_rule_keeps_the_globs_of_its_target(repo):
    repo.link(".claude/rules/web.md", "../../shared/web.md")
    repo.commit({"shared/web.md": "---\npaths: web/**\n---\nRule.", "web/a.ts": "a\n", "api/b.py": "b\n"})
    project = repo.scan().project
    assert governed_files(project, project.notes["shared/web.md"]) == {"web/a.ts"}


def test_only_cocoapods_folder_is_vendored(repo):
    repo.commit(
        {f"{folder}/{name}": "a\n" for folder in ("pkg/pods", "ios/Pods") for name in ("AGENTS.md", "a.go")}
    )
    project = repo.scan().project
    assert (list(project.notes), project.sources.ordered) == (["pkg/pods/AGENTS.md"], ["pkg/pods/a.go"])


def test_entries_with_one_name_each_get_an_id(repo):
    sections = "".join(f"## {name}\n\nIn `cart.py`.\n\n" for name in ("Cart", "Cart", "Cart (2)"))
    repo.commit({"cart.py": "total = 1\n", "entities.md": f"# Entities\n\n{sections}"})
    entries = [note.entry for note in repo.scan().project.notes.values()]
    assert entries == [None, "Cart", "Cart (2)", "Cart (2) (2)"]
