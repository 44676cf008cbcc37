name: rewardc
description: Checks reward recipes, runs their tests and holds them to their format.
branding:
  icon: check-circle
  color: blue

inputs:
  paths:
    description: .reward files and folders, one on each line.
    default: .
  strict:
    description: Whether warnings fail the step too.
    default: "true"

runs:
  using: composite
  steps:
    - name: Build rewardc
      shell: bash
      run: cd "$GITHUB_ACTION_PATH" && npm run --silent build
    - name: Check the recipes
      shell: bash
      # Inputs go through the environment, so that none is ever read as code.
      env:
        PATHS: ${{ inputs.paths }}
        STRICT: ${{ inputs.strict }}
      run: |
        paths=() flags=(--format github) status=0
        while IFS= read -r path; do [ -z "$path" ] || paths+=("$path"); done <<<"$PATHS"
        [ "$STRICT" = false ] || flags+=(--strict)
        rewardc() { node "$GITHUB_ACTION_PATH/dist/lib/cli.js" "$@" -- "${paths[@]}" || status=1; }
        rewardc check "${flags[@]}"
        rewardc test
        rewardc fmt --check
        exit "$status"
