# Each target sets up the environment that it needs. PYTHON must be 3.11 or later.
PYTHON ?= python3
BIN := .venv/bin
PEERS := .venv-peers/bin

.PHONY: demo test test-install test-lowest test-loaders test-torch test-ray lint docs bench gpu record

demo: .venv/.demo
	@$(BIN)/python examples/demo.py $(if $(DIR),"$$DIR")

test: .venv/.dev
	$(BIN)/python -m pytest -n 2

test-install: .venv/.dev
	$(BIN)/python -m pytest tests/installing.py

test-lowest: .venv-lowest/.lowest
	.venv-lowest/bin/python -m pytest -n 2

test-loaders: .venv/.loaders
	$(BIN)/python -m pytest tests/other_loaders.py

test-torch: .venv/.loaders
	$(BIN)/python -m pytest -n 2 -k 'torch or (habits and not float64)'

# Root runs Ray in a network namespace that has nothing but loopback.
test-ray: .venv/.ray
	$(if $(filter 0,$(shell id -u)),unshare --net )$(BIN)/python -m pytest tests/ray_cluster.py

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

docs: .venv/.docs
	$(BIN)/python scripts/manual/support.py
	$(BIN)/python -m mkdocs build --strict

bench: .venv-peers/.peers
	$(PEERS)/python benchmarks/run.py $(ONLY)

gpu:
	@nvidia-smi -L 2>/dev/null || { echo "No CUDA GPU: nvidia-smi lists none, so nothing was run." >&2; exit 2; }
	@$(MAKE) --no-print-directory .venv-gpu/.gpu
	.venv-gpu/bin/python benchmarks/gpu.py

record: .venv-peers/.peers
	$(PEERS)/python tests/record.py $(ONLY)

%/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed: pass PYTHON=python3.11")'
	$(PYTHON) -m venv $*

.venv/.demo: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet -e '.[cpu]'
	@touch $@

.venv/.dev: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet -e '.[dev]'
	@touch $@

.venv/.docs: .venv/.dev
	$(BIN)/python -m pip install --quiet -e '.[docs]'
	@touch $@

.venv-lowest/.lowest: pyproject.toml | .venv-lowest/pyvenv.cfg
	.venv-lowest/bin/python scripts/lowest_versions.py > .venv-lowest/constraints.txt
	.venv-lowest/bin/python -m pip install --quiet -e '.[dev]' -c .venv-lowest/constraints.txt
	@touch $@

.venv/.loaders: .venv/.dev
	$(BIN)/python -m pip install --quiet -c benchmarks/requirements.txt albumentations grain torch torchvision
	@touch $@

.venv/.ray: .venv/.dev
	$(BIN)/python -m pip install --quiet -e '.[ray]'
	@touch $@

.venv-peers/.peers: pyproject.toml benchmarks/requirements.txt | .venv-peers/pyvenv.cfg
	$(PEERS)/python -m pip install --quiet -e '.[all]' -r benchmarks/requirements.txt
	$(PEERS)/python -m pip install --quiet --no-deps audiomentations==0.43.1
	@touch $@

.venv-gpu/.gpu: pyproject.toml benchmarks/requirements.txt | .venv-gpu/pyvenv.cfg
	.venv-gpu/bin/python -m pip install --quiet -c benchmarks/requirements.txt -e '.[dev]' 'cupy-cuda13x[ctk]>=14' 'jax[cuda13]' kornia torch torchaudio torchvision
	@touch $@
