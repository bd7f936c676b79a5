import json

import pytest

from memory_atlas.claims.commands import definition_of

RULES = ("dead-command", "unresolved-command")
# NAME stands for `seed`, and then for `sow`.
DEFINITIONS = {
    "mise run seed": ("mise.toml", '[tasks.NAME]\nrun = "plant"\n'),
    "mise seed": (".config/mise/config.toml", '[tasks.x]\nalias = "NAME"\nrun = "plant"\n'),
    "tox -e py312-seed": ("tox.ini", "[testenv:NAME]\ncommands = plant\n"),
    "tox run -e py,seed": ("pyproject.toml", '[tool.tox.env.NAME]\ncommands = [["plant"]]\n'),
    "nox -s seed-3.12": ("noxfile.py", "@nox.session\ndef NAME(session):\n    plant()\n"),
    "poe seed": ("pyproject.toml", '[tool.poe.tasks]\nNAME = "plant"\n'),
    "task seed": ("pyproject.toml", '[tool.taskipy.tasks]\nNAME = "plant"\n'),
    "hatch run dev:seed": ("hatch.toml", '[envs.dev.scripts]\nNAME = "plant"\n'),
    "pdm run seed": ("pyproject.toml", '[tool.pdm.scripts]\nNAME = "plant"\n'),
    "uv run --frozen seed": ("pyproject.toml", '[project.scripts]\nNAME = "a:plant"\n'),
    "poetry run seed": ("pyproject.toml", '[tool.poetry.scripts]\nNAME = "a:plant"\n'),
    "bin/rails farm:seed": (
        "lib/a.rake",
        "namespace :farm do\n  task NAME: :environment do\n    plant\n  end\nend\n",
    ),
    "rake seed": ("Rakefile", "namespace :a do\n  task :b\nend\ntask :NAME do\n  plant\nend\n"),
    "composer seed": ("composer.json", '{"scripts": {"NAME": ["plant"]}}'),
    "cargo seed": (".cargo/config.toml", '[alias]\nNAME = "run -p plant"\n'),
    "deno task seed": ("deno.jsonc", '// Tasks\n{"tasks": {"NAME": "plant",}}'),
    "bun seed": ("package.json", '{"scripts": {"NAME": "plant"}}'),
    "turbo run seed": ("turbo.json", '{"tasks": {"web#NAME": {"outputs": ["plant"]}}}'),
    "nx run web:seed": ("web/project.json", '{"targets": {"NAME": {"command": "plant"}}}'),
    "./gradlew seed": ("build.gradle.kts", 'tasks.register<Exec>("NAME") {\n  plant()\n}\n'),
}


def found(repo):
    return [(f.rule.removesuffix("-command"), f.severity, f.subject) for f in repo.findings(*RULES)]


def package(name, *scripts):
    return json.dumps({"name": name, "scripts": dict.fromkeys(scripts, "x")})


@pytest.mark.parametrize("command", DEFINITIONS)
def test_a_renamed_target_is_a_warning(repo, command):
    path, text = DEFINITIONS[command]
    repo.commit({"AGENTS.md": f"Run `{command}`.", path: text.replace("NAME", "seed")})
    assert found(repo) == []
    repo.commit({path: text.replace("NAME", "sow")})
    assert found(repo) == [("dead", "warning", command)]


@pytest.mark.parametrize("command", DEFINITIONS)
def test_a_definition_is_the_targets_own_body(command):
    path, text = DEFINITIONS[command]
    assert "plant" in definition_of(command, path, text.replace("NAME", "seed"))
    assert definition_of(command, path, text.replace("NAME", "sow")) is None


def test_a_make_definition_ends_with_its_recipe():
    makefile = "a:\n\tx\nseed: a\n\tplant\n\n# Next\nB = 1\nb:\n\ty\n"
    assert definition_of("make -j4 a seed", "Makefile", makefile) == "seed: a\n\tplant"


def test_a_mise_task_may_be_a_file_and_a_command_may_have_a_launcher(repo):
    note = "Run `mise run db:seed`, then `uv run -- poe sow` and `bundle exec rake reap`."
    files = {
        ".mise/tasks/db/seed.sh": "x",
        "pyproject.toml": '[tool.poe.tasks]\nsow = "x"',
        "Rakefile": "task :reap",
    }
    repo.commit({"AGENTS.md": note} | files)
    assert found(repo) == []
    repo.commit(dict.fromkeys(files))
    assert [subject for *_, subject in found(repo)] == ["mise run db:seed", "poe sow", "rake reap"]


SHOP = {
    "package.json": package("shop", "watch", "type-check"),
    "apps/web/package.json": package("@shop/web", "serve"),
    "Makefile": "include rules.inc\nunit:\n\tx\nimage-%:\n\tx\n",
    "rules.inc": "shared:\n\tx\n",
    "Cargo.toml": '[package]\nname = "till"\n[dependencies]\nserde = "1"\n',
    "settings.gradle": "include ':app', ':lib:core'\n",
    "tox.ini": "[tox]\nenvlist = py{311,312}-django{42,50}\n",
    "pyproject.toml": "[project]\n",
    "Rakefile": "\n",
}


def test_a_target_that_nothing_defines_is_a_warning(repo):
    commands = [
        "npm run preview",
        "pnpm test:unit",
        "make docs",
        "pnpm --filter @shop/api",
        "pnpm --filter web run watch",
        "npm --prefix apps/web run watch",
        "cargo test -p tills",
        "./gradlew :lib:util",
        "tox -e lint",
    ]
    note = "\n".join(commands).replace("api", "api run build").replace("util", "util:test")
    repo.commit(SHOP | {"AGENTS.md": f"```sh\n{note}\n```\n"})
    assert found(repo) == [("unresolved", "warning", command) for command in commands]


def test_what_may_run_or_is_no_command_is_not_reported(repo):
    note = """
        ```sh
        make shared image-web out/a.o > log.txt
        make unit      runs unit tests
        make sure that it passes
        git commit -m "wip; make docs"
        npm run serve
        npm run lint --if-present
        npm run my-script && npm run test:(unit|e2e) && npm run <script>
        pnpm tsc && pnpm --reporter silent run watch && pnpm watch --filter slow
        bun run scripts/a.ts && bun test
        cargo nextest run -p till && cargo test -p serde && cargo update -p anyhow
        ./gradlew :lib:core:spotlessCheck
        tox -e py312-django50
        uv run alembic upgrade && rake db:migrate
        cd ../handbook && npm run publish
        ```

        ```python
        make docs
        ```

        Never run `npm run deploy`.
        """
    repo.commit(SHOP | {"AGENTS.md": note})
    assert found(repo) == []


def test_a_near_match_is_suggested_in_a_shallow_clone_too(repo, tmp_path):
    repo.commit(SHOP)
    repo.commit({"AGENTS.md": "Run `npm run typecheck`."})
    (finding,) = repo.clone(tmp_path / "shallow", "--depth=1").findings(*RULES)
    assert (finding.suggestion, finding.fixable) == ("npm run type-check", False)


def test_a_target_removed_before_the_note_was_written_names_the_commit(repo):
    repo.commit({"Makefile": "test:\n\tx\n"})
    removal = repo.commit({"Makefile": None})
    repo.commit({"AGENTS.md": "Run `make test`."})
    (finding,) = repo.findings(*RULES)
    assert (finding.rule, finding.severity, finding.evidence["commit"]) == (
        "unresolved-command",
        "warning",
        removal,
    )


@pytest.mark.parametrize(
    ("files", "is_reported"),
    [
        ({}, True),
        ({".gitignore": "Makefile\n"}, False),
        ({"CMakeLists.txt": "\n"}, False),
        ({"Makefile": "include $(SDK)/Makefile\n"}, False),
        ({"Makefile": "include harness/Makefile\n", "web/Makefile": "a:\n"}, False),
        ({"Makefile": "include $(ROOT)/mk/*.rules\n-include .env\n", "mk/a.rules": "a:\n"}, True),
    ],
)
def test_make_is_reported_only_where_every_makefile_can_be_read(repo, files, is_reported):
    repo.commit({"AGENTS.md": "Run `make test`."} | files)
    assert len(found(repo)) == is_reported


@pytest.mark.parametrize("text", ["{", "[1]", '{"scripts": 1, "tasks": [], "tool": 2}', "[" * 5000])
def test_a_malformed_manifest_is_survived(text):
    for command, (path, _) in DEFINITIONS.items():
        assert definition_of(command, path, text) is None


def test_a_test_command_whose_tests_left(repo):
    commands = ["go test ./tax/", "go test ./tax/...", "npx playwright test", "pytest checks/"]
    tests = {"tax/a_test.go": "a", "e2e/a.spec.ts": "b", "checks/test_a.py": "c"}
    rest = {"tax/a.go": "d", "playwright.config.ts": "testDir: './e2e'", "checks/conftest.py": "e"}
    repo.commit(tests | rest | {"AGENTS.md": "".join(f"- `{command}`\n" for command in commands)})
    assert found(repo) == []
    repo.commit(dict.fromkeys(tests) | {"tax/tests/a_test.go": "a"})
    assert found(repo) == [
        ("dead", "warning", c) for c in ("go test ./tax/", "playwright test", "pytest checks/")
    ]


def test_a_skill_may_be_a_manual_for_any_project(repo):
    skill = {".agents/skills/vite/SKILL.md": "Run `npm run preview`. See [more](references/more.md)."}
    repo.commit(SHOP | skill | {".agents/skills/vite/references/more.md": "Run `pnpm -F ui run build`."})
    assert found(repo) == []


def test_a_line_past_the_limit_is_not_cut_within_a_target(repo):
    command = "true && " * 124 + "make seedling"
    repo.commit({"AGENTS.md": f"```sh\nmake seedling\n{command}\n```\n", "Makefile": "seedling:\n\tx\n"})
    assert found(repo) == []
