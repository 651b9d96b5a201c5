PYTHON ?= $(shell command -v python$$(cat .python-version) || echo python3)
BIN := .venv/bin
# The uv installer is several times as fast as pip.
INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python
# Without byte code, every process that a test starts would compile its imports again.
unexport PYTHONDONTWRITEBYTECODE
SAMPLE := $(BIN)/comparer --config sample_runs/alert_triage/comparer.toml
PYTEST := OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --quiet
BROWSER_TESTS := tests/report/test_browser.py

.PHONY: demo test lint pytest test-browser test-spark simulate benchmark generated picture

demo: .venv/product
	$(SAMPLE) -o review.html -o review.pdf

test: .venv/product
	$(MAKE) --no-print-directory --jobs 3 lint pytest test-browser

lint: .venv/tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

pytest: .venv/tools
	$(PYTEST) --numprocesses auto --dist worksteal --ignore $(BROWSER_TESTS)

# Apart, so that the other tests need not wait for Chromium to be installed.
test-browser: .venv/tools .venv/chromium
	$(PYTEST) $(BROWSER_TESTS)

test-spark: .venv/spark
	$(BIN)/pytest --quiet -m spark tests/inputs/database

simulate: .venv/tools
	$(BIN)/python -m tests.simulation $(ONLY)

benchmark: .venv/spark
	$(BIN)/python -m tests.benchmark $(ONLY)

generated: .venv/tools
	$(BIN)/python -m tests.generated_docs

picture: demo
	.ci/install-system-packages poppler
	pdftoppm -png -r 90 -singlefile review.pdf docs/page-one

.venv/product: pyproject.toml .python-version
	.ci/install-system-packages pango
	$(PYTHON) -m ensurepip --version >/dev/null || .ci/install-system-packages venv
	$(PYTHON) -m venv --clear .venv
	$(BIN)/pip install --quiet --disable-pip-version-check uv
	$(INSTALL) --editable .
	touch $@

.venv/tools: .venv/product
	$(INSTALL) --editable '.[dev]'
	touch $@

.venv/chromium: .venv/product
	.ci/install-system-packages chromium
	touch $@

.venv/spark: .venv/tools
	.ci/install-system-packages java
	$(INSTALL) --editable '.[spark]'
	touch $@
