site_name: Example
site_url: https://example.org/manual/
theme:
  name: material
  font: false
exclude_docs: |
  /private/
draft_docs: |
  draft.md
nav:
  - index.md
  - N1: setup.md
  - Guide:
      - N2: guide/README.md
      - N3: guide/links.md
      - N4: ./headings.md
      - N5: headings.md#repeat
      - N6: guide/missing.md
      - N7: blocks/
      - N8: /manual/blocks/
  - N9: https://example.com/
markdown_extensions:
  - admonition
  - attr_list
  - def_list
  - footnotes
  - md_in_html
  - pymdownx.details
  - pymdownx.superfences
  - pymdownx.snippets
  - pymdownx.tabbed:
      alternate_style: true
  - pymdownx.emoji:
      emoji_index: !!python/name:material.extensions.emoji.twemoji
      emoji_generator: !!python/name:material.extensions.emoji.to_svg
plugins:
  - redirects:
      redirect_maps:
        old.md: setup.md
        gone/README.md: headings.md#repeat
        away.md: https://example.com/
