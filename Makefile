PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
FLOORS := $(VENV)/floors
FLOOR_EXTRAS ?= test,train,cluster,interop
PIP := $(BIN)/python -m pip --quiet --disable-pip-version-check
SOURCES := $(shell find src/cardlab -name __pycache__ -prune -o -type f -print) pyproject.toml setup.py
# Both cores are busy with tests, so threads of OpenBLAS would only spin.
PYTEST = OPENBLAS_NUM_THREADS=1 $(1)/python -m pytest --numprocesses 2 --dist worksteal
# Most of what is installed is never imported, so Python compiles each module when it first is.
# Where Python may not keep the result, all but the libraries' own tests are compiled beforehand.
INSTALL := $(PIP) install --no-compile -c constraints.txt
BYTE_COMPILE = $(if $(PYTHONDONTWRITEBYTECODE),\
	$(BIN)/python -W ignore -m compileall -qq -x '/(tests|mypyc?)/' $(VENV)/lib || true)
MAKEFLAGS += --no-print-directory

.PHONY: all tuned untuned ladder test test-all test-floors test-browsers lint bench clean

all: $(VENV)/.built

# The tuned engine is faster, and takes longer to build. The choice holds until it is changed.
tuned untuned: $(VENV)/.engine
	@grep -qx $@ $< || echo $@ > $<
	@$(MAKE) all

ladder: $(VENV)/.ladder
	$(BIN)/cardlab ladder gabo --games 800 --tournament 3000 --out runs/ladder

test: $(VENV)/.built $(VENV)/.with-test
	$(call PYTEST,$(BIN)) -m "not slow"

test-all: $(VENV)/.built $(VENV)/.with-test
	$(call PYTEST,$(BIN))

# Needs Debian's firefox-esr, webkit2gtk-driver, xvfb and xauth, which CI does not install.
test-browsers: $(VENV)/.built $(VENV)/.with-test
	xvfb-run --auto-servernum $(BIN)/python -m pytest --verbose --capture no tests/web/other_browsers.py

# Runs the tests with each dependency at the oldest version that pyproject.toml allows.
test-floors: $(VENV)/.wheel
	$(PYTHON) -m venv --clear $(FLOORS)
	$(BIN)/python tools/floors.py > $(FLOORS)/constraints.txt
	$(FLOORS)/bin/python -m pip --quiet install -c $(FLOORS)/constraints.txt \
		"$$(echo build/wheel/*.whl)[$(FLOOR_EXTRAS)]"
	$(call PYTEST,$(FLOORS)/bin)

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

# setuptools imports packaging, which must not be half installed when the build starts.
$(VENV)/.created: constraints.txt
	@echo "Making $(VENV), and installing the build tools."
	@$(PYTHON) -m venv $(VENV)
	@$(INSTALL) setuptools mypy packaging
	@touch $@

$(VENV)/.engine: | $(VENV)/.created
	@echo untuned > $@

# The package is installed, never built in place: compiled files in src/ would hide later edits.
# build/ is kept, so only a change to a compiled module is slow. pip would hide the progress.
$(VENV)/.wheel: $(VENV)/.created $(VENV)/.engine $(SOURCES)
	@if [ -d build ]; then find build -path 'build/lib*' -type f ! -name '*.so' -delete; fi
	@rm -rf build/wheel
	@CARDLAB_TUNED=$$(grep -x tuned $(VENV)/.engine) PYTHONDONTWRITEBYTECODE= $(BIN)/python -c \
		"from setuptools.build_meta import build_wheel; build_wheel('build/wheel', {'quiet': '1'})"
	@touch $@

# Much of the build uses one core, so the dependencies are installed beside it.
$(VENV)/.built: $(VENV)/.created $(VENV)/.engine $(SOURCES)
	@echo "Building cardlab. On two cores, a new engine takes over a minute, and a tuned one three."
	@$(MAKE) -j2 $(VENV)/.wheel $(VENV)/.with-dependencies
	@$(PIP) install --no-deps --force-reinstall build/wheel/*.whl
	@$(BIN)/cardlab --version
	@touch $@

$(VENV)/.with-%: pyproject.toml $(VENV)/.created
	@echo "Installing the packages that pyproject.toml lists under '$*'."
	@$(BIN)/python -c "import tomllib; found = tomllib.load(open('pyproject.toml', 'rb'))['project'];\
	print(*(found['optional-dependencies'] | found)['$*'], sep='\n')" > $@.txt
	@$(INSTALL) -r $@.txt
	@$(BYTE_COMPILE)
	@touch $@

# A run is never continued with other code, so the ladder of an earlier build is moved aside.
$(VENV)/.ladder: $(VENV)/.built
	@if [ -e runs/ladder ]; then kept=runs/ladder-$$(date +%Y%m%d-%H%M%S); mv runs/ladder $$kept \
		&& echo "cardlab has been built again, so the earlier ladder is kept as $$kept."; fi
	@touch $@
