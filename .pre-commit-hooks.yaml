# Each hook reads the whole project: deleting a file can break a skill whose own files did not change.
- id: skills-lint
  name: skills lint
  description: Find what keeps a skill from loading, triggering or running.
  entry: skills lint
  language: rust
  pass_filenames: false
  always_run: true

- id: skills-audit
  name: skills audit --requirements-only
  description: Fail when a skill in claude/skills or .claude/skills has no REQUIREMENT.md.
  entry: skills audit --requirements-only
  language: rust
  pass_filenames: false
  always_run: true
