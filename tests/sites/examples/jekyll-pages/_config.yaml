source: docs
baseurl: /manual
timezone: UTC
permalink: pretty
collections_dir: content
collections:
  guides:
    output: true
# GitHub Pages turns on the first three for every site.
plugins:
  - jekyll-relative-links
  - jekyll-optional-front-matter
  - jekyll-readme-index
  - jekyll-redirect-from
