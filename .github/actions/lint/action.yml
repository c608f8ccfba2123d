name: Lint Agent Skills
description: Annotate a pull request with what keeps a skill from loading, triggering or running.

inputs:
  paths:
    description: What to lint, one path a line.
    default: .
  profile:
    description: The rules to run. By default they follow from where each skill sits.
    default: ""
  new-since:
    description: Report only the findings that this commit lacked. The checkout must hold it.
    default: ""
  strict:
    description: Fail on warnings too.
    default: "false"

runs:
  using: composite
  steps:
    - id: source
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH/../../.."
        echo "key=$(find Cargo.toml Cargo.lock src -type f | LC_ALL=C sort | xargs cat | git hash-object --stdin)" >> "$GITHUB_OUTPUT"
    - id: cache
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/skills-action
        key: skills-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.key }}
    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: |
        rustup toolchain install stable --profile minimal --no-self-update
        cargo +stable install --locked --path "$GITHUB_ACTION_PATH/../../.." --root "$RUNNER_TEMP/skills-action"
    - shell: bash
      env:
        PATHS: ${{ inputs.paths }}
        PROFILE: ${{ inputs.profile }}
        NEW_SINCE: ${{ inputs.new-since }}
        STRICT: ${{ inputs.strict }}
      run: |
        args=(lint --format github)
        if [ -n "$PROFILE" ]; then args+=("--profile=$PROFILE"); fi
        if [ -n "$NEW_SINCE" ]; then args+=("--new-since=$NEW_SINCE"); fi
        if [ "$STRICT" = true ]; then args+=(--strict); fi
        args+=(--)
        while IFS= read -r path; do
          if [ -n "$path" ]; then args+=("$path"); fi
        done <<< "$PATHS"
        "$RUNNER_TEMP/skills-action/bin/skills" "${args[@]}"
