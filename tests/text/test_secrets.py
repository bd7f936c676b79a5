"""Finding secrets, and masking them."""

import base64
import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from made_up_secrets import ALNUM, BASE32, HEX, noise, private_key, token
from memory_atlas import cli
from memory_atlas.text.secrets import find_secrets, mask
from sites import build_site


@pytest.mark.parametrize(
    ("label", "prefix", "length", "alphabet"),
    [
        ("GitHub token", "ghp_", 36, ALNUM),
        ("GitHub token", "ghp\\_", 36, ALNUM),
        ("GitLab token", "glpat-", 20, ALNUM),
        ("AWS access key", "AKIA", 16, BASE32),
        ("AWS secret key", "aws_secret_access_key = ", 40, ALNUM + "+/"),
        ("Anthropic key", "sk-ant-api03-", 95, ALNUM + "_-"),
        ("OpenAI key", "sk-proj-", 120, ALNUM + "_-"),
        ("Hugging Face token", "hf_", 34, string.ascii_letters),
        ("Slack token", "xoxb-2048163264-1286432168-", 24, ALNUM),
        ("Stripe key", "sk_live_", 24, ALNUM),
        ("Pulumi token", "pul-", 40, HEX),
        ("PlanetScale token", "pscale_pw_", 32, ALNUM + "=.-"),
    ],
)
def test_random_values_of_a_known_format_are_found(label, prefix, length, alphabet):
    for seed in range(100):
        value = prefix + noise(length, alphabet, seed)
        (secret,) = find_secrets(f"Use `{value}` here.")
        assert (secret.label, secret.start, secret.end, secret.is_sure) == (label, 5, 5 + len(value), True)


@pytest.mark.parametrize(
    "text",
    [
        f"API_KEY={noise(32)}",
        f"STRIPE_KEY: '{noise(32, HEX)}'",
        f'curl -H "Authorization: Bearer {noise(40)}"',
        f"postgres://shop:{noise(14)}7@db.shop.dev/shop",
        f"| API key | {noise(36)} |",
        f"| **Token**{' ' * 50}| `{noise(36)}` |",
        f"The API key is `{noise(36)}`.",
        f"shop deploy --token {noise(36)}",
        f"password:\t{noise(36)}",
        f"Our public site runs on Fly. API_KEY={noise(32)}",
    ],
)
def test_a_named_random_value_and_a_password_in_a_url_are_sure(text):
    assert [secret.is_sure for secret in find_secrets(text)] == [True]
    assert "•" * 14 in mask(text)


@pytest.mark.parametrize(
    "written",
    ["ghp&#95;{}", "ghp&#x5F;{}", "ghp&lowbar;{}", "&#103;hp_{}", "ghp\\x5f{}", "ghp\\u005f{}", "ghp%5F{}",
     "ghp_\\\n  {}", "ghp_<!-- -->{}", "ghp_<wbr>{}", "ghp_\u200b{}", "ghp_{:.35}&#65;"],
)  # fmt: skip
def test_a_token_is_found_behind_the_escapes_that_a_page_would_undo(written):
    value = written.format(noise(36))
    text = f"R&amp;D uses {value} 100%25."
    assert [(secret.label, text[secret.start : secret.end]) for secret in find_secrets(text)] == [
        ("GitHub token", value)
    ]


def test_the_site_does_not_decode_a_token(repo):
    skill = f'---\nname: a\ndescription: "ghp\\x5f{noise(36, seed=1)}"\n---\nPay.\n'
    repo.commit({"AGENTS.md": f"ghp&#95;{noise(36)}\n", ".claude/skills/a/SKILL.md": skill})
    files = (file for file in build_site(repo).root.rglob("*") if file.is_file())
    published = "".join(file.read_text("utf-8", "replace") for file in files).lower()
    assert not any(noise(36, seed=seed).lower()[-12:] in published for seed in (0, 1))
    assert len(repo.findings("secret")) == 2


@pytest.mark.parametrize(
    "text",
    [
        f"NEXT_PUBLIC_MAPS_API_KEY={noise(32)}",
        f"Public API key: {noise(32)}",
        f"idempotency_key: {noise(32)}",
        f'"nextPageToken": "{noise(32)}"',
        f"API_KEY=AIza{noise(35)}",
        f"AIza{noise(35)}",
        f"eyJ{noise(30)}.eyJ{noise(60)}.{noise(43)}",
    ],
)
def test_a_value_that_may_be_harmless_is_masked_but_not_called_sure(text):
    assert [secret.is_sure for secret in find_secrets(text)] == [False]
    assert "•" * 14 in mask(text)


@pytest.mark.parametrize(
    "text",
    [
        "ghp_" + "x" * 36,
        "AKIAIOSFODNN7EXAMPLE",
        "sk-ant-api03-your-key-goes-here-and-nowhere-else-at-all-thanks",
        "API_KEY=your_api_key_goes_here_123",
        "SECRET_KEY=tr_preview_1234567890",
        "Bearer " + base64.b64encode(b"this is not a real token at all").decode(),
        "token: ${{ secrets.GITHUB_TOKEN }}",
        f"token: {noise(40, HEX)}",
        f"| lastVerifiedCommitHash | `{noise(40, HEX)}` |",
        f"sha256:{noise(64, HEX)}",
        "secret_key = 3f2b8c1e-9a4d-4e6f-b7a0-5c8d2e1f9b34",
        "token = createAccessTokenForUserV2Account(user)",
        f"PUBLISHABLE_KEY=pk_live_{noise(24)}",
        "postgres://postgres:postgres1@localhost:5432/shop",
        private_key().split("\n")[0] + "\n...\n",
    ],
)
def test_placeholders_and_ids_are_not_secrets(text):
    assert find_secrets(text) == ()


@given(st.text(max_size=40), st.sampled_from([token(), private_key()]), st.text(max_size=40))
def test_masking_hides_the_value_and_keeps_every_line_and_column(before, secret, after):
    text = f"{before} {secret} {after}"
    masked = mask(text)
    assert not any(line in masked for line in secret.split("\n") if "-----" not in line)
    assert list(map(len, masked.split("\n"))) == list(map(len, text.split("\n")))
    assert masked.startswith(before)
    assert masked.endswith(after)


def test_a_secret_is_an_error_at_its_line_and_column(repo):
    repo.commit({"AGENTS.md": f"# Shop\nUse {token()}\n\nAPI_KEY={noise(32)}\nAIza{noise(35)}\n"})
    found = [(finding.line, finding.column, finding.severity) for finding in repo.findings("secret")]
    assert found == [(2, 5, "error"), (4, 9, "error"), (5, 1, "warning")]


def test_imported_text_is_a_note_and_imported_data_is_only_searched_for_secrets(repo):
    imports = "@conf.txt\n@conf.json\n@mine.txt\n"
    repo.commit({"CLAUDE.md": imports, "conf.txt": token(), "conf.json": f'"{token(1)}"', "b.json": token(2)})
    repo.write({"mine.txt": "Private."})
    assert sorted(repo.scan().project.notes) == ["CLAUDE.md", "conf.txt"]
    found = [(finding.path, finding.note, finding.line) for finding in repo.findings("secret")]
    assert found == [("conf.json", None, 1), ("conf.txt", "conf.txt", 1)]


def test_fix_keeps_the_text_that_it_masks(repo):
    repo.commit({"AGENTS.md": f"Use {token()} in `api/tax.py`.\n", "api/tax.py": "RATE = 1\n"})
    repo.move("api/tax.py", "api/vat.py")
    repo.commit()
    assert cli.main(["fix", "--repo", str(repo.root)]) == 0
    assert (repo.root / "AGENTS.md").read_text() == f"Use {token()} in `api/vat.py`.\n"


def test_the_author_of_a_proving_commit_is_masked(repo, monkeypatch):
    repo.commit({"AGENTS.md": "See `src/a.py`.\n", "src/a.py": "a = 1\n"})
    monkeypatch.setenv("GIT_AUTHOR_NAME", token())
    repo.commit({"src/a.py": None})
    assert set(repo.findings("dead-reference")[0].evidence["commit_author"]) == {"•"}
