site_name: Memory Atlas
site_description: Browse the notes that your coding agents obey, and see which are missing, orphaned or stale.

theme:
  name: material
  font: false
  features:
    - content.code.copy
    - navigation.sections
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      toggle: { icon: material/weather-night, name: Switch to dark }
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      toggle: { icon: material/weather-sunny, name: Switch to light }

plugins:
  - search
  - memory-atlas

extra_css: [manual.css]

markdown_extensions:
  - admonition
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: { permalink: true }

validation:
  anchors: warn
  omitted_files: warn

# A released address that leads on to rules/hygiene.md.
not_in_nav: /rules/audit.md

nav:
  - Start here: index.md
  - Guides:
      - site.md
      - ci.md
      - review.md
  - Reference:
      - commands.md
      - configuration.md
      - Rules:
          - All rules: rules/index.md
          - rules/references.md
          - rules/coverage.md
          - rules/decisions.md
          - rules/pins.md
          - rules/loading.md
          - rules/hygiene.md
          - history.md
      - Notes:
          - notes.md
          - decisions.md
          - audit.md
          - pins.md
          - agents-remember.md
          - worktrees.md
      - The site:
          - figures.md
          - cross-references.md
          - portal.md
      - Agents and search:
          - agents.md
          - context.md
          - search.md
          - ask.md
      - Formats and API:
          - reports.md
          - exports.md
          - api.md
      - accuracy.md
      - performance.md
      - safety.md
