name: ascribe-hooks
description: Report the memos, links and knowledge-base structure that a change breaks, or relink them
branding:
  icon: link
  color: blue

inputs:
  mode:
    description: "`check` annotates what the change breaks. `relink` leaves the repairs in the work tree."
    default: check
  base:
    description: The commit or branch to compare with, or `none` to judge everything. By default, the event's own base.
    default: ""
  fail-on:
    description: The lowest level that fails the job (error, warning or advice). By default, the repository's setting.
    default: ""
  likely:
    description: In relink mode, `true` makes the likely fixes too, and not only the sure ones.
    default: "false"
  path:
    description: Where the repository is checked out.
    default: "."

outputs:
  base:
    description: The commit that was compared with; empty when everything was judged.
    value: ${{ steps.base.outputs.commit }}
  changed:
    description: In relink mode, `true` when files were rewritten.
    value: ${{ steps.relink.outputs.changed }}
  patch:
    description: In relink mode, a file that holds the rewrites, for `git apply`.
    value: ${{ steps.relink.outputs.patch }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v7
      with:
        python-version: "3.13"
        update-environment: false

    - id: install
      name: Install ascribe-hooks
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        # -I keeps the checkout, which a stranger may have written, off the import path.
        home="$RUNNER_TEMP/ascribe-hooks"
        "$PYTHON" -I -m venv "$home"
        if [ -d "$home/Scripts" ]; then programs="$home/Scripts"; else programs="$home/bin"; fi
        "$programs/python" -I -m pip install --quiet "$GITHUB_ACTION_PATH"
        echo "program=$programs/ascribe-hooks" >> "$GITHUB_OUTPUT"

    - id: base
      name: Find the base
      shell: bash
      working-directory: ${{ inputs.path }}
      env:
        MODE: ${{ inputs.mode }}
        GIVEN: ${{ inputs.base }}
        PULL_BASE: ${{ github.event.pull_request.base.sha }}
        PULL_HEAD: ${{ github.event.pull_request.head.sha }}
        QUEUE_BASE: ${{ github.event.merge_group.base_sha }}
        BEFORE: ${{ github.event.before }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
      run: |
        stop() { echo "::error title=ascribe-hooks::$1"; exit 2; }
        commit_of() { git rev-parse --quiet --verify --end-of-options "$1^{commit}"; }
        is_shallow() { [ "$(git rev-parse --is-shallow-repository)" = true ]; }
        fix="Give actions/checkout \`fetch-depth: 0\`, or give this action a \`base\`."

        [[ $MODE == check || $MODE == relink ]] || stop "\`mode\` must be check or relink."
        [ -e .git ] || stop "No repository is checked out at \`path\`. Run actions/checkout first."
        head=$(git rev-parse HEAD)
        # Read from the commit itself: a shallow clone hides its parents.
        parents=$(git cat-file commit HEAD | sed -n '/^$/,$d; s/^parent //p')

        if [ "$GIVEN" = none ]; then wanted=
        elif [ -n "$GIVEN" ]; then wanted=$GIVEN
        elif [ -n "$PULL_BASE" ]; then
          # The event's base may be older than the one that GitHub merged into.
          if [ "$(sed -n 2p <<< "$parents")" = "$PULL_HEAD" ]; then wanted=${parents%%$'\n'*}; else wanted=$PULL_BASE; fi
        elif [ -n "$QUEUE_BASE" ]; then wanted=$QUEUE_BASE
        elif [[ $BEFORE =~ [^0] ]]; then wanted=$BEFORE
        elif [[ -n $BEFORE && $GITHUB_REF != "refs/heads/$DEFAULT_BRANCH" ]]; then wanted=origin/$DEFAULT_BRANCH
        else wanted=
        fi

        # Relink follows renames from before the base too.
        if [ "$MODE" = relink ] && is_shallow; then
          git fetch --quiet --no-tags --unshallow origin "$head" || stop "The history can't be fetched. $fix"
        fi
        base=
        if [ -n "$wanted" ]; then
          if ! base=$(commit_of "$wanted"); then
            depth=; is_shallow && depth=--depth=1
            git fetch --quiet --no-tags $depth --end-of-options origin "${wanted#origin/}" \
              || stop "The base isn't in this checkout, and can't be fetched. $fix"
            base=$(commit_of FETCH_HEAD)
          fi
          for further in --deepen=50 --unshallow; do
            if is_shallow && ! git merge-base "$base" "$head" > /dev/null; then
              git fetch --quiet --no-tags "$further" origin "$base" "$head" || stop "The history can't be fetched. $fix"
            fi
          done
          git merge-base "$base" "$head" > /dev/null || stop "The base shares no history with this checkout. $fix"
        fi
        echo "commit=$base" >> "$GITHUB_OUTPUT"

    - id: check
      name: Check
      if: inputs.mode == 'check'
      shell: bash
      working-directory: ${{ inputs.path }}
      env:
        PROGRAM: ${{ steps.install.outputs.program }}
        BASE: ${{ steps.base.outputs.commit }}
        FAIL_ON: ${{ inputs.fail-on }}
      run: |
        check() { "$PROGRAM" check ${BASE:+"--since=$BASE"} ${FAIL_ON:+"--fail-on=$FAIL_ON"} --format "$1"; }
        check markdown >> "$GITHUB_STEP_SUMMARY" || [ $? = 1 ] || exit 2
        check github

    - id: relink
      name: Relink
      if: inputs.mode == 'relink'
      shell: bash
      working-directory: ${{ inputs.path }}
      env:
        PROGRAM: ${{ steps.install.outputs.program }}
        BASE: ${{ steps.base.outputs.commit }}
        LIKELY: ${{ inputs.likely }}
      run: |
        case $LIKELY in
          true) relink() { "$PROGRAM" relink --likely "$@"; } ;;
          false | "") relink() { "$PROGRAM" relink "$@"; } ;;
          *) echo "::error title=ascribe-hooks::\`likely\` must be true or false."; exit 2 ;;
        esac
        report="$RUNNER_TEMP/ascribe-hooks.txt" patch="$RUNNER_TEMP/ascribe-hooks.patch"
        # The first run also sees references that the change silently re-aimed. The second follows older renames,
        # as when one pull request rewords a heading and the next adds a memo on its old name.
        { [ -z "$BASE" ] || relink "--since=$BASE"; relink; } | awk '!/^Nothing to relink/' | tee "$report"
        git diff --no-ext-diff --no-color --binary > "$patch"
        if [ -s "$patch" ]; then changed=true; else changed=false; fi
        if ! git diff --quiet -- .github/workflows; then
          note="A workflow file has a repair, which the job's own token may not push. Apply that part of the patch yourself."
          echo "::warning title=ascribe-hooks::$note"
          echo "$note" >> "$report"
        fi
        [ -s "$report" ] || echo "Nothing to relink." | tee "$report"
        {
          printf '## ascribe-hooks relink\n\n'
          sed -n '1,1000s/^/    /p' "$report"
          # A summary holds 1 MiB. In an indented block, nothing in the patch can act as markup.
          if [ "$(wc -c < "$patch")" -gt 500000 ]; then printf '\nThe patch is too long to show here; it is the output `patch`.\n'
          elif [ -s "$patch" ]; then printf '\nThe patch, for `git apply`:\n\n'; tr -d '\r' < "$patch" | sed 's/^/    /'
          fi
        } >> "$GITHUB_STEP_SUMMARY"
        printf 'changed=%s\npatch=%s\n' "$changed" "$patch" >> "$GITHUB_OUTPUT"
