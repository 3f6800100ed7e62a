docs_dir: pages
theme:
  name: material
  font: false
markdown_extensions:
  smarty: {}
  toc:
    slugify: !!python/object/apply:pymdownx.slugs.slugify
      kwds:
        case: lower
  pymdownx.tabbed:
    alternate_style: true
    slugify: !!python/object/apply:pymdownx.slugs.slugify
      kwds:
        case: lower
  pymdownx.blocks.admonition: {}
plugins:
  redirects:
    redirect_maps:
      old.md: guide/README.md
