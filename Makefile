PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint wheel bench

demo: .venv/.core
	$(BIN)/fasttopic summarize examples/harbour --words 90 --query "Why did the sea wall fail?"

test: .venv/.test
	$(BIN)/pytest -q -n auto --maxprocesses 4

lint: .venv/.test .venv/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

wheel:
	PYTHON=$(PYTHON) .ci/check-wheel

# make bench DUC=path/to/duc; without DUC the benchmarks run on generated text.
bench: .venv/.bench
	mkdir -p build
	$(BIN)/pytest -q benchmarks $(if $(DUC),--duc "$(DUC)") --benchmark-json build/bench.json
	$(BIN)/python -m benchmarks.report build/bench.json $(if $(DUC),docs,build)

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

.venv/.%: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/pip install -q -e ".$(if $(filter core,$*),,[$*])"
	touch $@
