label: More Tools
link:
  type: generated-index
