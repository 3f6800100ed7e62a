format: jb-book
root: intro
chapters:
  - {title: N1, file: guide/headings}
  - {title: N2, file: guide/api-index.md}
