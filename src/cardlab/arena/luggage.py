"""The users' files that a run needs on another machine, and a like place for them there."""

from __future__ import annotations

import ast
import contextlib
import hashlib
import inspect
import os
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from cardlab.core import userfile
from cardlab.core.errors import UserError
from cardlab.core.game import Game
from cardlab.core.specs import BotSpec

MOST_BYTES = 256 * 2**20

_BETWEEN_NAMES = re.compile(r"""[|,:="'\n]""")


class _Search:
    """Follows imports, and the names of files that stand in code, in specs and in TOML."""

    def __init__(self) -> None:
        self.files: set[Path] = set()
        self.modules: set[Path] = set()
        """Those of them that are imported."""
        entries = (_absolute(Path(entry)) for entry in sys.path)
        self.import_path = [entry for entry in entries if userfile.is_users(f"{entry}{os.sep}")]

    def spec(self, spec: BotSpec) -> None:
        self.classes(spec.kind)
        for inner in spec.inner.values():
            self.spec(inner)
        for name, value in spec.params.items():
            if name not in spec.models and name not in spec.inner:  # those are in the spec itself
                self.names([str(value)], Path())

    def classes(self, *kinds: type) -> None:
        for kind in userfile.users_classes(*kinds):
            file = getattr(sys.modules.get(kind.__module__), "__file__", None)
            if file is None or not userfile.is_users(file):
                continue
            if kind.__module__ == "__main__":  # its classes go whole, with the values they use
                self._code(_absolute(Path(file)), with_names=False)
            else:
                self._take(Path(file))
                self._module(kind.__module__, self.import_path)

    def names(self, texts: Iterable[str], folder: Path) -> None:
        words = {word.strip() for text in texts for word in _BETWEEN_NAMES.split(text)}
        words = {word for word in words if word and not Path(word).is_absolute()}
        below = [folder / word for word in words if os.path.isdir(folder / word)]  # noqa: PTH112
        for base in (Path(), folder, *below):
            for word in words:
                self._take(base / word)

    def _take(self, path: Path) -> None:
        if not os.path.isfile(path) or _absolute(path) in self.files:  # noqa: PTH113
            return
        self.files.add(path := _absolute(path))
        if path.suffix == ".py":
            self._code(path, with_names=True)
        elif path.suffix == ".toml":  # without its zeros, UTF-16 reads as UTF-8 does
            self.names([path.read_bytes().replace(b"\0", b"").decode(errors="ignore")], path.parent)

    def _code(self, path: Path, with_names: bool) -> None:
        nodes: list[ast.AST] = []
        with contextlib.suppress(SyntaxError, ValueError, OSError):  # then no worker imports it
            nodes = list(ast.walk(ast.parse(path.read_bytes())))
        for level, name in _imports(nodes):
            above = path.parents[level - 1 : level]
            self._module(name, above if level else [path.parent, *self.import_path])
        if with_names:
            values = (node.value for node in nodes if isinstance(node, ast.Constant))
            self.names((value for value in values if isinstance(value, str)), path.parent)

    def _module(self, name: str, folders: Iterable[Path]) -> None:
        for folder in folders if name.partition(".")[0] != "cardlab" else ():
            for part in name.split("."):
                for path in (folder / f"{part}.py", folder / part / "__init__.py"):
                    self._take(path)
                    self.modules |= {path} & self.files
                folder /= part


def _imports(nodes: Iterable[ast.AST]) -> Iterator[tuple[int, str]]:
    """Yield what may be a module, with the dots before it."""
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from ((0, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            package = f"{node.module}." if node.module else ""
            yield from ((node.level, package + alias.name) for alias in node.names)


def _absolute(path: Path) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100


@contextlib.contextmanager
def _readable() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UserError(f"cannot read {error.filename}: {error.strerror}") from None


def imports_digest(*kinds: type) -> str | None:
    """Return a hash of the users' modules that the files of some classes import, if any."""
    loaded = [kind for kind in userfile.users_classes(*kinds) if userfile.digest(kind)]
    search = _Search()
    own = {Path(inspect.getfile(kind)) for kind in loaded}
    with _readable():
        search.classes(*loaded)
        texts = sorted(path.read_bytes().replace(b"\r\n", b"\n") for path in search.modules - own)
    return hashlib.sha256(b"\0".join(texts)).hexdigest()[:16] if texts else None


def pack(game: Game, specs: Iterable[BotSpec], texts: Iterable[str]) -> dict[str, object]:
    """Return the arguments of `unpack`. `texts` may name more bots' files."""
    search = _Search()
    with _readable():
        search.classes(type(game), game.state)
        for spec in specs:
            search.spec(spec)
        search.names(texts, Path())
        sizes = {path: path.stat().st_size for path in search.files}
        if sum(sizes.values()) > MOST_BYTES:
            raise UserError(
                f"the files for the cluster are over {MOST_BYTES >> 20} MB; name"
                f" {max(sizes, key=sizes.__getitem__)} by a full path that every worker has"
            )
        files = {str(path): path.read_bytes() for path in sizes}
    return {"files": files, "current": str(Path.cwd()), "path": [*map(str, search.import_path)]}


def unpack(root: Path, files: dict[str, bytes], current: str, path: list[str]) -> tuple[str, ...]:
    """Lay files out below `root` as they lay at home, and return the arguments of `move_in`."""
    userfile.below(root, current).mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        userfile.below(root, name).parent.mkdir(parents=True, exist_ok=True)
        userfile.below(root, name).write_bytes(data)
    return str(root), current, *path


def move_in(root: str, current: str, *path: str) -> None:
    """Make this process find the files where the run's own does."""
    userfile.relocate(Path(root))
    os.chdir(userfile.below(Path(root), current))
    sys.path[:0] = [str(userfile.below(Path(root), entry)) for entry in path]
