name: cpucacheconfig
description: Records the runner's hardware or, given a command, fails the job if it got slower

inputs:
  out:
    description: Where to write the description of the runner
    default: hardware.xml
  expected:
    description: A description of the hardware that you expect; a difference is a warning
    default: ""
  thorough:
    description: If true, spend a few seconds on bandwidth, loaded memory and NUMA nodes
    default: "false"
  command:
    description: A program with its arguments, as shell words, to profile and compare
    default: ""
  baseline:
    description: The profile to compare with, which baseline-command writes if it is given
    default: baseline.profile
  baseline-command:
    description: The old version of the command, to profile on this runner
    default: ""
  profile:
    description: Where to write the new profile
    default: new.profile
  config:
    description: The machine to simulate, which a stored baseline needs; by default this runner
    default: ""
  tolerance:
    description: By how many percent the command may be slower
    default: "3"
  artifact:
    description: If given, the description and the new profile are uploaded under this name
    default: ""

runs:
  using: composite
  steps:
    - name: Describe the runner
      shell: bash
      env:
        OUT: ${{ inputs.out }}
        EXPECTED: ${{ inputs.expected }}
        THOROUGH: ${{ inputs.thorough }}
      run: |
        options=(--out "$OUT")
        [[ $THOROUGH != true ]] || options+=(--thorough)
        "$GITHUB_ACTION_PATH/scripts/start" "${options[@]}"
        program=$GITHUB_ACTION_PATH/build/cpucacheconfig
        "$program" show --format markdown -- "$OUT" >>"$GITHUB_STEP_SUMMARY"
        if [[ $EXPECTED ]]; then
          status=0
          "$program" diff -- "$EXPECTED" "$OUT" || status=$?
          ((status != 1)) || echo "::warning::This runner is not the hardware that was expected"
          ((status <= 1))
        fi

    - name: Profile and compare
      if: inputs.command != ''
      shell: bash
      env:
        COMMAND: ${{ inputs.command }}
        BASELINE: ${{ inputs.baseline }}
        BASELINE_COMMAND: ${{ inputs.baseline-command }}
        PROFILE: ${{ inputs.profile }}
        CONFIG: ${{ inputs.config || inputs.out }}
        TOLERANCE: ${{ inputs.tolerance }}
      run: |
        program=$GITHUB_ACTION_PATH/build/cpucacheconfig
        profile() {
          local words
          eval "words=($2)"
          "$program" profile --config "$CONFIG" --out "$1" -- "${words[@]}"
        }
        [[ ! $BASELINE_COMMAND ]] || profile "$BASELINE" "$BASELINE_COMMAND"
        profile "$PROFILE" "$COMMAND"
        "$program" compare --tolerance "$TOLERANCE" --format markdown -- "$BASELINE" "$PROFILE" |
          tee -a "$GITHUB_STEP_SUMMARY"

    - name: Upload
      if: always() && inputs.artifact != ''
      uses: actions/upload-artifact@v7
      with:
        name: ${{ inputs.artifact }}
        path: |
          ${{ inputs.out }}
          ${{ inputs.profile }}
