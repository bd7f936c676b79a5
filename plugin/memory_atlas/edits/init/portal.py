"""Scheduled CI for a portal: one job builds each repository's site, and a last job joins them."""

import json
import re
from collections.abc import Sequence

from memory_atlas.core.errors import AtlasError
from memory_atlas.edits.init import github, gitlab
from memory_atlas.edits.init.pipelines import BUILD_COMMAND, Pipeline
from memory_atlas.repo.snapshot import Snapshot

_WORKFLOW = ".github/workflows/memory-atlas-portal.yml"
_INCLUDE = ".gitlab/memory-atlas-portal.yml"
_MOST_JOBS = {"github": 256, "gitlab": 200}  # In one matrix.
_NAME = r"(?!\.\.?(?:/|\Z))[\w.-]+"
_PATHS = {"github": rf"{_NAME}/{_NAME}", "gitlab": rf"{_NAME}(?:/{_NAME})+"}
_WARNING = (
    "Whoever can open the portal, or download this project's CI artifacts, "
    "can read the notes of every repository in it, private ones included."
)

_GITHUB_HEAD = """\
# {warning}
name: Memory Atlas portal

on:
  schedule:
    - cron: "23 4 * * *"
  workflow_dispatch:

permissions: {{}}

env:
  MEMORY_ATLAS_SOURCE: {source}
  REPOSITORIES: |
{repositories}

jobs:
  list:
    runs-on: ubuntu-latest
    outputs:
      matrices: ${{{{ steps.list.outputs.matrices }}}}
    steps:
      # One matrix holds at most {most} jobs. For more, copy the `build` job and raise its index.
      - id: list
        run: |
          jq -nr '[env.REPOSITORIES | scan("[^ \\n]+")]
            | "matrices=\\([range(0; length; {most}) as $at | .[$at:$at + {most}]])"' >> "$GITHUB_OUTPUT"
"""
_GITHUB_BUILD = """
  {job}:
    needs: list
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: read
    strategy:
      fail-fast: false
      matrix:
        repository: ${{{{ fromJSON(needs.list.outputs.matrices)[{index}] }}}}
    steps:
{install}
      - uses: actions/checkout@v6
        with:
          repository: ${{{{ matrix.repository }}}}
          token: ${{{{ secrets.MEMORY_ATLAS_TOKEN || github.token }}}}
          path: repository
          fetch-depth: 0 # History is the evidence.
          persist-credentials: false
      - run: {build} --repo repository --out "sites/$REPOSITORY"
        env:
          REPOSITORY: ${{{{ matrix.repository }}}}
      - uses: actions/upload-artifact@v7
        with:
          name: site-{index}-${{{{ strategy.job-index }}}}
          path: sites
          include-hidden-files: true # A repository's name may start with a dot.
          retention-days: 1
"""
_GITHUB_JOIN = """
  join:
    needs: [{jobs}]
    if: ${{{{ !cancelled() }}}} # A repository whose job failed is shown as absent.
    runs-on: ubuntu-latest
    outputs:
      uploaded: ${{{{ steps.upload.outcome }}}}
    steps:
{install}
      - uses: actions/download-artifact@v8
        with:
          pattern: site-*
          merge-multiple: true
          path: sites
      - run: |
          read -ra names <<< "${{REPOSITORIES//$'\\n'/ }}"
          memory-atlas portal "${{names[@]/#/sites/}}" --out portal
      - id: upload
        if: ${{{{ !cancelled() && hashFiles('portal/index.html') != '' }}}}
        uses: actions/{upload}
        with:
          path: portal
"""
_GITHUB_PUBLISH = """
  publish:
    needs: join
    if: ${{ !cancelled() && needs.join.outputs.uploaded == 'success' }}
"""

_GITLAB_HEAD = """\
# {warning}
.memory-atlas-portal:
  image: python:3.13
  inherit:
    default: [tags]
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH && $CI_PIPELINE_SOURCE =~ /^(schedule|web)$/
      when: always # A repository whose job failed is shown as absent.
  variables:
    MEMORY_ATLAS_SOURCE: {source}
  before_script:
    - pip install "$MEMORY_ATLAS_SOURCE"
"""
_GITLAB_BUILD = """
memory-atlas-{job}:
  extends: .memory-atlas-portal
  stage: build
  dependencies: []
  parallel:
    matrix: # One matrix holds at most {most} jobs. For more, copy this job under a longer name.
      - REPOSITORY:
{repositories}
  script:
    # The helper keeps the job's token out of the clone's remote URL.
    - >-
      git -c credential.helper='!f() {{ echo username=gitlab-ci-token; echo "password=$CI_JOB_TOKEN"; }}; f'
      clone "$CI_SERVER_URL/$REPOSITORY.git" "/tmp/repositories/$REPOSITORY"
    - {build} --repo "/tmp/repositories/$REPOSITORY" --out "sites/$REPOSITORY"
  artifacts:
    paths: [sites]
    access: developer
    expire_in: 1 day
"""
_GITLAB_JOIN = """
{job}:
  extends: .memory-atlas-portal
  stage: deploy
  script:
    # The names come from the matrix, so that a site that never arrived is not left out in silence.
    - |
      python - > /tmp/sites <<'END'
      import yaml
      for name, job in yaml.load(open("{path}"), yaml.BaseLoader).items():
          if name.startswith("memory-atlas-build"):
              print(*("sites/" + each for each in job["parallel"]["matrix"][0]["REPOSITORY"]))
      END
    # GitLab publishes nothing from a failed job, and a portal with a repository missing is still wanted.
    - memory-atlas portal $(cat /tmp/sites) --out /tmp/portal || test -f /tmp/portal/index.html
    - rm -rf public && mv /tmp/portal public
  artifacts:
    paths: [public]
    access: developer
"""


def portal_pipeline(snapshot: Snapshot, forge: str, source: str, repositories: Sequence[str]) -> Pipeline:
    """The CI file for some repositories on a forge, which installs from `source`."""
    for name in repositories:
        if not re.fullmatch(_PATHS[forge], name, re.ASCII):
            raise AtlasError(
                f"--portal takes each repository's path on the forge, as in team/shop, not `{name}`."
            )
    names, most = list(dict.fromkeys(repositories)), _MOST_JOBS[forge]
    matrices = {
        f"build-{at // most + 1}" if at else "build": names[at : at + most]
        for at in range(0, len(names), most)
    }
    write = _github if forge == "github" else _gitlab
    return write(snapshot, json.dumps(source, ensure_ascii=False), matrices)


def _github(snapshot: Snapshot, source: str, matrices: dict[str, list[str]]) -> Pipeline:
    listed = "\n".join(f"    {name}" for names in matrices.values() for name in names)
    text = _GITHUB_HEAD.format(
        warning=_WARNING, source=source, repositories=listed, most=_MOST_JOBS["github"]
    )
    for index, job in enumerate(matrices):
        text += _GITHUB_BUILD.format(job=job, index=index, install=github.INSTALL, build=BUILD_COMMAND)
    taken = github.pages_site(snapshot)
    upload = "upload-artifact@v7" if taken else "upload-pages-artifact@v5"
    text += _GITHUB_JOIN.format(jobs=", ".join(matrices), install=github.INSTALL, upload=upload)
    if not taken:
        text += _GITHUB_PUBLISH + github.DEPLOY
    token = "For private repositories, add the secret MEMORY_ATLAS_TOKEN: a token that can only read their contents."
    pages = _kept_as_artifact(taken) if taken else "In Settings > Pages, set the source to GitHub Actions."
    return Pipeline(_WORKFLOW, text, f"{token} {pages} {_WARNING}")


def _gitlab(snapshot: Snapshot, source: str, matrices: dict[str, list[str]]) -> Pipeline:
    main = gitlab.main_file(snapshot)
    path = _INCLUDE if main else gitlab.GITLAB_FILE
    if main and ".memory-atlas-portal:" in (snapshot.text(main) or ""):
        path = main  # An earlier run wrote it.
    text = _GITLAB_HEAD.format(warning=_WARNING, source=source)
    for job, names in matrices.items():
        listed = "\n".join(f"          - {json.dumps(name)}" for name in names)
        text += _GITLAB_BUILD.format(
            job=job, repositories=listed, most=_MOST_JOBS["gitlab"], build=BUILD_COMMAND
        )
    taken = gitlab.possible_publisher(snapshot, main) if main else None
    text += _GITLAB_JOIN.format(job="memory-atlas-portal" if taken else "pages", path=path)
    advice = [
        f"Add `- local: {path}` under `include:` in {main}, which needs the stages `build` and `deploy`."
        if main
        else "",
        "Add a schedule under Build > Pipeline schedules.",
        "Add this project to each repository's job token allowlist.",
        _kept_as_artifact(f"see {taken}") if taken else "",
        _WARNING,
    ]
    return Pipeline(path, text, " ".join(filter(None, advice)))


def _kept_as_artifact(evidence: str) -> str:
    return (
        f"The portal is kept as an artifact, since publishing it could replace your Pages site ({evidence})."
    )
