name: Compare models
description: Judges candidate models against the one in use, and reports on the pull request.

inputs:
  config:
    description: The TOML file of options. Default is comparer.toml, or [tool.comparer] in pyproject.toml.
    default: ""
  args:
    description: More arguments for the command, quoted as in a shell. Nothing in them is expanded.
    default: ""
  name:
    description: Names the artifact and the comment. Give each comparison of a workflow its own.
    default: model-comparison
  comment:
    description: Whether to keep a comment on the pull request up to date.
    default: "true"
  upload:
    description: Whether to upload the reports as an artifact.
    default: "true"
  token:
    description: Posts the comment. Needs the pull-requests write permission.
    default: ${{ github.token }}

outputs:
  outcome:
    description: The outcome of the recommended candidate, or else of the best-ranked one.
    value: ${{ steps.compare.outputs.outcome }}
  recommended:
    description: The name of the model to use.
    value: ${{ steps.compare.outputs.recommended }}
  folder:
    description: Holds report.html, .pdf, .json, .md and .xml.
    value: ${{ steps.compare.outputs.folder }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.14"
        update-environment: false

    - name: Prepare
      id: prepare
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$GITHUB_ACTION_PATH/../../../.ci/install-system-packages" pango
        source "$GITHUB_ACTION_PATH/libraries.sh"
        "$PYTHON" "$GITHUB_ACTION_PATH/steps.py" prepare

    # The compiled kernels are kept inside the environment.
    - id: restore
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.prepare.outputs.environment }}
        key: ${{ steps.prepare.outputs.key }}

    - name: Install
      if: steps.restore.outputs.cache-hit != 'true'
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        ENVIRONMENT: ${{ steps.prepare.outputs.environment }}
      run: |
        source "$GITHUB_ACTION_PATH/libraries.sh"
        "$PYTHON" -m venv "$ENVIRONMENT"
        "$ENVIRONMENT/bin/python" -m pip install --quiet "$GITHUB_ACTION_PATH/../../.."

    - name: Compare
      id: compare
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        ENVIRONMENT: ${{ steps.prepare.outputs.environment }}
        CONFIG: ${{ inputs.config }}
        ARGS: ${{ inputs.args }}
      run: |
        source "$GITHUB_ACTION_PATH/libraries.sh"
        "$ENVIRONMENT/bin/python" "$GITHUB_ACTION_PATH/steps.py" compare

    # Saved here, since the cache action's own saving is skipped once the gate has failed the job.
    - if: steps.restore.outputs.cache-hit != 'true' && steps.compare.outputs.outcome != ''
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.prepare.outputs.environment }}
        key: ${{ steps.prepare.outputs.key }}

    - id: upload
      if: inputs.upload != 'false' && steps.compare.outputs.outcome != ''
      uses: actions/upload-artifact@v7
      with:
        name: ${{ inputs.name }}
        path: ${{ steps.compare.outputs.folder }}
        overwrite: true

    - name: Publish
      if: always() && steps.compare.outputs.status != ''
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        ENVIRONMENT: ${{ steps.prepare.outputs.environment }}
        FOLDER: ${{ steps.compare.outputs.folder }}
        REPORT_URL: ${{ steps.upload.outputs.artifact-url }}
        NAME: ${{ inputs.name }}
        COMMENT: ${{ inputs.comment }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
        TOKEN: ${{ inputs.token }}
      run: |
        source "$GITHUB_ACTION_PATH/libraries.sh"
        "$ENVIRONMENT/bin/python" "$GITHUB_ACTION_PATH/steps.py" publish

    - name: Apply the gate
      shell: bash
      env:
        STATUS: ${{ steps.compare.outputs.status }}
      run: exit "$STATUS"
