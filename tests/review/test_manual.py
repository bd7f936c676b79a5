"""The manual's examples and tables agree with the product."""

import re
import subprocess
from pathlib import Path

import yaml

from branches import needs_actionlint
from memory_atlas.review.baseline_file import format_baseline, parse_baseline

PROJECT = Path(__file__).parents[2]
CI, REPORTS, REVIEW = (
    (PROJECT / "docs" / f"{name}.md").read_text("utf-8") for name in ("ci", "reports", "review")
)


def test_the_sample_review_is_what_the_command_prints(shop, run):
    note = "# Source\n\nA payment is tried three times (`MAX_RETRIES`).\n"
    shop.commit({"src/AGENTS.md": note, "src/price.py": "MAX_RETRIES = 3\n"})
    shop.git("branch", "-f", "main")
    shop.write({"src/price.py": "MAX_RETRIES = 5\n"})
    shop.move("src/auth.py", "src/login.py")
    sample = re.search(r"\$ memory-atlas check --base main\n(.*?)```", REVIEW, re.DOTALL)[1]
    assert run(shop, "check", "--base", "main").out.startswith(sample)


def test_the_sample_baseline_has_the_layout_that_is_written():
    sample = re.search(r"```json.*?\n(.*?)```", REPORTS, re.DOTALL)[1]
    assert format_baseline(parse_baseline(sample.encode())) == sample


def test_every_json_field_is_described(shop, run):
    shop.commit(
        {"docs/adr/0001-start.md": "# 1. Start\n\n## Status\n\nAccepted\n", "src/AGENTS.md": "# Source\n"}
    )
    shop.commit({"src/auth.py": None, "billing/tax.py": "RATE = 1\n"})
    report = run(shop, "check", "--base", "main", "--format", "json").json
    review = report["review"]
    items = (report["findings"][0], *report["notes"], review["untouched"][0], review["instruction_edits"][0])
    fields = {name for item in (report, report["totals"], review, *items) for name in item}
    assert {"cause", "superseded_by"} < fields <= set(re.findall(r"`(\w+)`", REPORTS))


def test_every_input_of_the_action_is_described():
    inputs = yaml.safe_load((PROJECT / "action.yml").read_text())["inputs"]
    assert [name for name in inputs if f"\n| `{name}` |" not in CI] == []


@needs_actionlint
def test_the_sample_workflow_passes_actionlint(tmp_path):
    workflow = "".join(re.findall(r"```yaml\n(.*?)```", CI, re.DOTALL))
    done = subprocess.run(["actionlint", "-"], input=workflow, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
