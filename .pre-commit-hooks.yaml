# pre-commit leaves deletions out of its file list, and gives the later stages an empty one:
# hence always_run and no file names. It hides a passing hook's output unless verbose.
- id: ascribe
  name: relink and check memos, links and knowledge bases
  entry: ascribe-hooks hook ascribe
  language: python
  stages: [pre-commit, manual]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: "3.2.0"
- id: ascribe-relink
  name: relink what this commit renames
  entry: ascribe-hooks hook ascribe-relink
  language: python
  stages: [pre-commit, manual]
  always_run: true
  pass_filenames: false
  minimum_pre_commit_version: "3.2.0"
- id: ascribe-relink-merge
  name: relink what a merge or rebase brought
  entry: ascribe-hooks hook ascribe-relink-merge
  language: python
  stages: [post-merge, post-rewrite, post-commit, post-checkout]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: "3.2.0"
- id: ascribe-check
  name: check memos, links and knowledge bases
  entry: ascribe-hooks hook ascribe-check
  language: python
  stages: [pre-commit, manual]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: "3.2.0"
- id: memo-invalid
  name: check that memos are valid
  entry: ascribe-hooks hook memo-invalid
  language: python
  stages: [pre-commit, manual]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: "3.2.0"
- id: memo-detached
  name: check that memos are attached
  entry: ascribe-hooks hook memo-detached
  language: python
  stages: [pre-commit, manual]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: "3.2.0"
- id: kb-structure
  name: check links and knowledge bases
  entry: ascribe-hooks hook kb-structure
  language: python
  stages: [pre-commit, manual]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: "3.2.0"
- id: mem-agent-credit
  name: check that the commit credits no AI agent
  entry: ascribe-hooks hook mem-agent-credit
  language: python
  stages: [commit-msg]
  always_run: true
  minimum_pre_commit_version: "3.2.0"
