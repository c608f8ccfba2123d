name: Newest agents

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  record:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    env:
      AGENTS_DIR: /tmp/clients
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: rustup update stable --no-self-update && cargo build --locked
      - name: Run the stored cases on the newest clients
        run: sudo env "PATH=$PATH" "AGENTS_DIR=$AGENTS_DIR" tests/agents/newest.sh 2>&1 | tee /tmp/report
      - name: Follow the advice of status
        if: ${{ !cancelled() }}
        run: >-
          sudo env "PATH=$PATH" "AGENTS_DIR=$AGENTS_DIR" python3 -B tests/agents/main.py advice target/debug/skills
          2>&1 | tee -a /tmp/report
      - name: Report what changed
        if: ${{ !cancelled() }}
        run: sed 's/^/    /' /tmp/report >> "$GITHUB_STEP_SUMMARY"
