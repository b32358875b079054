# Every target sets up what it needs in .venv. Python 3.11 or later must be on the path,
# and for all but the demo and play Node 20 or later.
PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --constraint constraints.txt
FUZZ_SECONDS ?= 60

.PHONY: demo play test test-python test-web compiled lint bench fuzz

demo: .venv/plain
	$(BIN)/fairdeal demo --out fairdeal-demo
	@echo
	$(BIN)/fairdeal-verify fairdeal-demo/record.json --key fairdeal-demo/operator.pub --receipts fairdeal-demo/receipts.json

# A table in the browser. PORT=8200 moves it, and LAN=1 opens it to phones nearby.
play: .venv/server
	@exec $(BIN)/python -m fairdeal_api.at_home --data fairdeal-play-data $(if $(PORT),--port '$(PORT)') $(if $(filter 1,$(LAN)),--lan)

# `make -j2 test` runs the two side by side.
test: test-python test-web

test-python: compiled web/node_modules
	$(BIN)/pytest --numprocesses 3 --dist worksteal

test-web: compiled web/node_modules
	cd web && npm test

# Tests start hundreds of commands, and where PYTHONDONTWRITEBYTECODE is set each would compile the source again.
compiled: .venv/dev
	$(BIN)/python -m compileall -q fairdeal api audit play verifier

lint: .venv/dev web/node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	cd web && npm run lint

bench: .venv/dev
	$(BIN)/python -m benchmarks $(ONLY)

fuzz: .venv/dev
	$(PIP) atheris
	$(BIN)/python -m tests.fuzz.reader -max_total_time=$(FUZZ_SECONDS)
	$(BIN)/python -m tests.fuzz.replay -max_total_time=$(FUZZ_SECONDS)
	$(BIN)/python -m tests.fuzz.deals -max_total_time=$(FUZZ_SECONDS)
	$(BIN)/python -m tests.fuzz.ledger -max_total_time=$(FUZZ_SECONDS)

web/node_modules: web/package.json
	cd web && npm install --ignore-scripts --no-audit --no-fund
	touch $@

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/plain: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) --editable .
	touch $@

.venv/server: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) --editable '.[server]'
	touch $@

.venv/dev: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) --editable '.[audit,dev,server]'
	touch $@
