# Each hook reads the whole project: deleting a file can break a skill whose own files did not change.
- &lint
  id: skills-lint
  name: skills lint
  description: Find what keeps a skill from loading, triggering or running.
  entry: skills-pre-commit lint
  # This builds the wheel from this commit. `language: rust` would ignore Cargo.lock.
  language: python
  additional_dependencies: [./packaging/python]
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"

- <<: *lint
  id: skills-audit
  name: skills audit --requirements-only
  description: Fail when a skill in claude/skills or .claude/skills has no REQUIREMENT.md.
  entry: skills-pre-commit audit --requirements-only
