# This repository's own hooks, from the checkout. They need `ascribe-hooks` on PATH: activate .venv-dev.
default_install_hook_types: [pre-commit, post-merge, post-rewrite]
default_stages: [pre-commit]
repos:
  - repo: local
    hooks:
      - id: ascribe
        name: relink and check memos, links and knowledge bases
        entry: ascribe-hooks hook ascribe
        language: system
        stages: [pre-commit, manual]
        always_run: true
        pass_filenames: false
        verbose: true
      - id: ascribe-relink-merge
        name: relink what a merge or rebase brought
        entry: ascribe-hooks hook ascribe-relink-merge
        language: system
        stages: [post-merge, post-rewrite]
        always_run: true
        pass_filenames: false
        verbose: true
