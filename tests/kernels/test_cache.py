"""Compiled kernels on disk: never stale, and never fatal."""

import importlib
import subprocess
import sys
from pathlib import Path

import numba
import numpy as np
import pytest
from harness import SOURCE, environment

from cardlab.kernels.digest import OpaqueError, digest_of
from cardlab.user_code.user_file import load_file

HELPER = """import numba, numpy as np
STEP = 1
TABLE = np.loadtxt("table.txt", np.int64)
@numba.njit(cache=True)
def bonus(x): return x + 10 + TABLE[1]
"""
# With a signature, Numba looks in its cache while the file is still being imported.
BOT = """import numba, helper
@numba.njit("int64(int64)", cache=True)
def score(x): return helper.bonus(x) + helper.STEP
"""
ASK = """import sys
from cardlab.user_code.user_file import load_file
assert "numba" not in sys.modules
score = load_file("bot.py").score
print(score(0), "kept" if score.stats.cache_hits else "compiled")
"""


@pytest.fixture
def bot(here):
    for name, text in {"helper.py": HELPER, "bot.py": BOT, "table.txt": "0 100"}.items():
        Path(name).write_text(text)


def answer():
    env = environment() | {"NUMBA_CACHE_DIR": "cache", "PYTHONDONTWRITEBYTECODE": "1"}
    done = subprocess.run([sys.executable, "-c", ASK], capture_output=True, text=True, env=env)
    assert done.stderr == ""
    return done.stdout.strip()


def edit(name, old, new):
    Path(name).write_text(Path(name).read_text().replace(old, new))


@pytest.mark.slow
def test_a_users_kernel_is_kept_until_what_it_uses_from_another_file_changes(bot):
    assert [answer(), answer()] == ["111 compiled", "111 kept"]
    edit("helper.py", "+ 10", "+ 20")
    assert answer() == "121 compiled"
    edit("table.txt", "100", "300")
    assert answer() == "321 compiled"


@pytest.mark.slow
def test_a_damaged_file_is_built_again(bot):
    answer()
    first, second = sorted(Path("cache").rglob("*.nbc"))
    first.write_bytes(first.read_bytes()[:50])
    data = bytearray(second.read_bytes())
    data[len(data) // 4] ^= 1  # in the machine code, where unpickling would not notice
    second.write_bytes(data)
    assert [answer(), answer()] == ["111 compiled", "111 kept"]


@pytest.mark.parametrize(
    ("module", "name", "value"),
    [
        ("cardlab.games.shortdeck.odds.kernels", "WORDS", np.arange(36)),
        ("cardlab.games.shortdeck.odds.kernels", "PLAIN", 7),
        ("cardlab.games.shortdeck.odds.kernels", "scrambled", lambda counter: counter),
        ("cardlab.games.shortdeck.odds.sampler", "LOT_COUNT", 7),
    ],
    ids=["array", "constant", "function", "nearer constant"],
)
def test_a_shipped_kernels_digest_covers_what_its_callees_use(monkeypatch, module, name, value):
    from cardlab.games.shortdeck.odds.sampler import estimate
    from cardlab.games.shortdeck.solved.buckets import bucketed

    kernels = [estimate] if name == "LOT_COUNT" else [estimate, bucketed]
    before = {digest_of(kernel.py_func) for kernel in kernels}
    monkeypatch.setattr(f"{module}.{name}", value)
    assert before.isdisjoint(digest_of(kernel.py_func) for kernel in kernels)


def test_a_kernel_that_uses_what_cannot_be_hashed_is_never_kept(here, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(here / "cache"))
    Path("odd.py").write_text(
        "import numba\n@numba.extending.intrinsic\ndef seven(context):\n"
        "    return numba.int64(), lambda c, *_: c.get_constant(numba.int64, 7)\n"
        "@numba.njit(cache=True)\ndef score(): return seven()\n"
    )
    score = load_file("odd.py").score
    assert (score(), list(here.rglob("*.nbc"))) == (7, [])
    with pytest.raises(OpaqueError):
        digest_of(score.py_func)


def test_every_shipped_kernel_can_be_kept():
    files = [path for path in SOURCE.rglob("*.py") if "@compiled" in path.read_text("utf-8")]
    names = [".".join(path.relative_to(SOURCE).with_suffix("").parts) for path in files]
    values = [value for name in names for value in vars(importlib.import_module(name)).values()]
    kernels = {value.py_func for value in values if hasattr(value, "py_func")}
    assert len({digest_of(kernel) for kernel in kernels}) == len(kernels) > 20
