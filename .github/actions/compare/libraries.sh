# shellcheck shell=bash
# Outside GitHub's own runners, setup-python's builds cannot find their shared library unaided.
# It is named for each step, so that the job's own Python stays as it was.
export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
