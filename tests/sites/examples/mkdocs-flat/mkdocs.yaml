INHERIT: settings/parent.yml
site_name: Example
use_directory_urls: false
validation:
  links:
    absolute_links: relative_to_docs
markdown_extensions:
  pymdownx.snippets:
    base_path: [parts]
