"""GitHub workflows that check each pull request and publish the site to Pages."""

import json
import re
from collections.abc import Collection, Iterator

from memory_atlas.edits.init.pipelines import BUILD_COMMAND, VISIBILITY_WARNING, Part, Pipeline, pages_taken
from memory_atlas.edits.init.sites import site_file
from memory_atlas.repo.snapshot import Snapshot
from memory_atlas.review.base import default_branch

_WORKFLOWS = ".github/workflows"
_WORKFLOW = f"{_WORKFLOWS}/memory-atlas.yml"
_PAGES_DRAFT = ".github/memory-atlas-pages.yml"  # GitHub runs nothing outside the folder of workflows.
_PUBLISHES = re.compile(
    r"deploy-pages|gh-pages|gh-deploy|github-pages|ghp-import|(?:mike|docusaurus) deploy|pages: +write"
)
_CALLS_ANOTHER_REPOSITORY = re.compile(r"uses: +[\"']?[\w-]+/[\w.-]+/\.github/workflows/")
_TURN_ON = (
    "If Settings > Pages shows no site, set its source to GitHub Actions. "
    f"If it shows one, leave it and delete the jobs `build` and `publish`. {VISIBILITY_WARNING}"
)

_HEAD = """\
name: {name}

on:
{events}
permissions:
  contents: read

env:
  MEMORY_ATLAS_SOURCE: {source}

jobs:
"""
_CHECK_EVENTS = """\
  pull_request:
  merge_group:
"""
_PUBLISH_EVENTS = """\
  push:
    branches: [{branch}]
  workflow_dispatch:
"""
INSTALL = """\
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: pip install "$MEMORY_ATLAS_SOURCE"\
"""
_SETUP = f"""\
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0 # History is the evidence.
          persist-credentials: false
{INSTALL}
"""
_CHECK = f"""\
  check:
    if: github.event_name == 'pull_request' || github.event_name == 'merge_group'
{_SETUP}\
      - run: memory-atlas check --base auto --format markdown --fail-on never >> "$GITHUB_STEP_SUMMARY"
      - run: memory-atlas check --base auto --format github --strict
"""
DEPLOY = """\
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - name: Do not replace a site that is published from a branch
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          if [ "$(gh api "repos/$GITHUB_REPOSITORY/pages" --jq .build_type)" != workflow ]; then
            echo "::error::Nothing was published, since the source in Settings > Pages is not GitHub Actions."
            exit 1
          fi
      - id: pages
        uses: actions/deploy-pages@v5
"""
_PUBLISH = f"""\
  build:
    if: github.event_name == 'push' || github.event_name == 'workflow_dispatch'
{_SETUP}\
      - run: memory-atlas check --strict --fail-on never
      - run: {BUILD_COMMAND} --out "$RUNNER_TEMP/site"
      - uses: actions/upload-pages-artifact@v5
        with:
          path: ${{{{ runner.temp }}}}/site

  publish:
    needs: build
{DEPLOY}\
"""


def workflows(
    snapshot: Snapshot, source: str, parts: Collection[Part], advice: list[str]
) -> Iterator[Pipeline]:
    """The workflows to add, which install from the YAML string `source`. Adds to `advice` what is left out."""
    if _WORKFLOW in snapshot.paths:
        return
    branch = default_branch(snapshot.git) or snapshot.git.ask("branch", "--show-current") or "main"
    publishing = (_PUBLISH_EVENTS.format(branch=json.dumps(branch)), _PUBLISH)
    sections = [(_CHECK_EVENTS, _CHECK)] if Part.CHECK in parts else []
    if Part.PAGES in parts:
        if evidence := pages_site(snapshot):
            advice.append(pages_taken(evidence))
        elif sign := site_file(snapshot) or _workflow_with(snapshot, _CALLS_ANOTHER_REPOSITORY):
            yield Pipeline(
                _PAGES_DRAFT,
                _workflow("Memory Atlas site", source, [publishing]),
                f"You may have a Pages site already (see {sign}), so {_PAGES_DRAFT} does not run. "
                f"If Settings > Pages shows no site, move that file into {_WORKFLOWS} and set the source "
                f"to GitHub Actions. Otherwise delete it. {VISIBILITY_WARNING}",
            )
        else:
            sections.append(publishing)
    if sections:
        text = _workflow("Memory Atlas", source, sections)
        yield Pipeline(_WORKFLOW, text, _TURN_ON if publishing in sections else "")


def _workflow(name: str, source: str, sections: list[tuple[str, str]]) -> str:
    events, jobs = zip(*sections, strict=True)
    return _HEAD.format(name=name, events="".join(events), source=source) + "\n".join(jobs)


def pages_site(snapshot: Snapshot) -> str | None:
    """What shows that the repository publishes to Pages."""
    if workflow := _workflow_with(snapshot, _PUBLISHES):
        return f"see {workflow}"
    refs = snapshot.git.ask("for-each-ref", "refs/heads/gh-pages", "refs/remotes/*/gh-pages")
    return "the branch gh-pages" if refs else None


def _workflow_with(snapshot: Snapshot, pattern: re.Pattern[str]) -> str | None:
    files = (*snapshot.paths.under(_WORKFLOWS), *snapshot.paths.under(".github/actions"))
    return next((path for path in files if pattern.search(snapshot.text(path) or "")), None)
