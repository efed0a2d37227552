PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
FLOORS := $(VENV)/floors
FLOOR_EXTRAS ?= test,train,cluster,interop
PIP := $(BIN)/python -m pip --quiet --disable-pip-version-check
SOURCES := $(shell find src/cardlab -name __pycache__ -prune -o -type f -print) pyproject.toml setup.py

.PHONY: all ladder test test-floors lint bench clean

all: $(VENV)/.built

ladder: $(VENV)/.built
	$(BIN)/cardlab ladder gabo --games 800 --tournament 3000 --out runs/ladder

# Both cores are busy with tests, so threads of OpenBLAS would only spin.
test: $(VENV)/.built $(VENV)/.with-test
	OPENBLAS_NUM_THREADS=1 $(BIN)/python -m pytest --numprocesses 2 --dist worksteal

# Runs the tests with each dependency at the oldest version that pyproject.toml allows.
test-floors: $(VENV)/.wheel
	$(PYTHON) -m venv --clear $(FLOORS)
	$(BIN)/python tools/floors.py > $(FLOORS)/constraints.txt
	$(FLOORS)/bin/python -m pip --quiet install -c $(FLOORS)/constraints.txt \
		"$$(echo build/wheel/*.whl)[$(FLOOR_EXTRAS)]"
	OPENBLAS_NUM_THREADS=1 $(FLOORS)/bin/python -m pytest --numprocesses 2 --dist worksteal

lint: $(VENV)/.with-dependencies $(VENV)/.with-dev $(VENV)/.with-test \
		$(VENV)/.with-train $(VENV)/.with-cluster $(VENV)/.with-interop
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy src/cardlab
	PYTHONPATH=src $(BIN)/lint-imports
	npx --yes eslint@9.39.1 src

bench: $(VENV)/.built $(VENV)/.with-peers
	$(BIN)/cardlab bench

clean:
	rm -rf $(VENV) build src/*.egg-info

$(VENV)/.created: constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(PIP) install -c constraints.txt setuptools mypy
	touch $@

# The package is installed, never built in place: compiled files in src/ would hide later edits.
# build/ is kept, so only a change to a compiled module is slow.
$(VENV)/.wheel: $(VENV)/.created $(SOURCES)
	@echo "Building cardlab. Compiling the engine takes about five minutes."
	@if [ -d build ]; then find build -path 'build/lib*' -type f ! -name '*.so' -delete; fi
	@rm -rf build/wheel
	$(PIP) wheel --no-build-isolation --no-deps --no-cache-dir --wheel-dir build/wheel .
	touch $@

$(VENV)/.built: $(VENV)/.wheel $(VENV)/.with-dependencies
	$(PIP) install --no-deps --force-reinstall build/wheel/*.whl
	@$(BIN)/cardlab --version
	touch $@

$(VENV)/.with-%: pyproject.toml $(VENV)/.created
	@$(BIN)/python -c "import tomllib; found = tomllib.load(open('pyproject.toml', 'rb'))['project'];\
	print(*(found['optional-dependencies'] | found)['$*'], sep='\n')" > $@.txt
	$(PIP) install -c constraints.txt -r $@.txt
	touch $@
