mounts:
  - {source: pages, target: content}
  - {source: reference, target: content/api}
  - {source: files, target: static/downloads}
