url: https://example.org
timezone: UTC
plugins: [jekyll-redirect-from]
exclude: [private]
collections:
  guides:
    output: true
  recipes:
    output: true
    permalink: /cook/:name/
  notes:
    output: false
defaults:
  - scope: {path: scoped}
    values: {permalink: "/in-scope/:basename/"}
