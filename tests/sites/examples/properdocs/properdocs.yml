site_name: Tides
theme: material
plugins: [monorepo, include-markdown]
nav:
  - N1: index.md
  - N2: guide/start.md
  - Gauge: '!include ./gauge/mkdocs.yml'
