import pytest

GITHUB = """
*            @shop/all
*.sql        @shop/data  # a comment with @nobody
/docs/*      @shop/writers
apps/        @shop/apps
/my\\ app/    @shop/spaces
/apps/free/
"""
GITLAB = "[Code] @shop/all\n*\n\n^[Data][2]\n*.sql @shop/data\n"


@pytest.mark.parametrize(
    ("rules", "path", "owners"),
    [
        (GITHUB, "src/cart.py", ("@shop/all",)),
        (GITHUB, "src/db/cart.sql", ("@shop/data",)),
        (GITHUB, "docs/index.md", ("@shop/writers",)),
        (GITHUB, "docs/deep/index.md", ("@shop/all",)),
        (GITHUB, "src/apps/a.py", ("@shop/apps",)),
        (GITHUB, "my app/a.py", ("@shop/spaces",)),
        (GITHUB, "apps/free/a.py", ()),
        (GITLAB, "src/cart.sql", ("@shop/all", "@shop/data")),
        (GITHUB + "src/db @shop/db\n", "old/src/db/a.py", ("@shop/all",)),
    ],
)
def test_finds_the_owners_of_a_path(repo, rules, path, owners):
    repo.write({".github/CODEOWNERS": rules})
    assert repo.scan().project.owners.of(path) == owners


@pytest.mark.parametrize(
    ("rules", "path", "owners"),
    [
        ("db/seeds/ @data\n", "server/db/seeds/a.sql", ("@data",)),
        ("/db/seeds/ @data\n", "server/db/seeds/a.sql", ()),
        ("* @all\n!*.lock\n/a.lock @late\n[Ops]\n*.lock @ops\n", "a.lock", ("@ops",)),
        ("[Docs]\n*.md @one\n[Code]\n*.py @dev\n[DOCS]\nREADME.md @two\n", "README.md", ("@two",)),
    ],
)
@pytest.mark.parametrize("file", [".gitlab/CODEOWNERS", "CODEOWNERS"])
def test_follows_gitlabs_own_rules(repo, file, rules, path, owners):
    repo.write({file: rules, ".gitlab-ci.yml": ""})
    assert repo.scan().project.owners.of(path) == owners


def test_the_default_owners_of_a_section_are_named_though_each_line_has_its_own(repo):
    repo.write({".gitlab/CODEOWNERS": "[Docs] @writers\n*.md @one\n"})
    assert repo.scan().project.owners.names == {"@writers", "@one"}
