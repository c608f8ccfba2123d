#!/usr/bin/env bash
# Installs the newest clients in $AGENTS_DIR, runs the stored cases on them, and prints what changed.
# Exits 1 if anything did. Arguments go to `main.py record`.
set -euo pipefail

npm install --silent --no-audit --ignore-scripts --prefix "${AGENTS_DIR:?name a folder for the clients}" \
  @anthropic-ai/claude-code@latest @openai/codex@latest @google/gemini-cli@latest opencode-ai@latest \
  @github/copilot@latest skills@latest
exec python3 -B "$(dirname "$0")/main.py" record "$@"
