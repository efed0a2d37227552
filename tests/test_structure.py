"""The source stays easy to find one's way in."""

import ast
from collections import Counter, defaultdict

from harness import SOURCE

MOST_FILES = 25


def repeated_class_names(root):
    """The template is left out, since it is a user's file to copy."""
    files = defaultdict(list)
    for path in sorted(root.rglob("*.py")):
        if path.parent.name != "template":
            for node in ast.walk(ast.parse(path.read_bytes())):
                if isinstance(node, ast.ClassDef):
                    files[node.name].append(path.relative_to(root).as_posix())
    return {name: paths for name, paths in files.items() if len(paths) > 1}


def crowded_folders(root):
    counts = Counter(path.parent.relative_to(root).as_posix() for path in root.rglob("*.py"))
    return {folder: count for folder, count in counts.items() if count > MOST_FILES}


def test_no_two_classes_share_a_name():
    assert repeated_class_names(SOURCE) == {}


def test_no_folder_has_more_than_25_python_files():
    assert crowded_folders(SOURCE) == {}


def test_a_repeated_class_and_a_crowded_folder_would_be_found(tmp_path):
    (tmp_path / "core").mkdir()
    for number in range(MOST_FILES + 1):
        (tmp_path / f"core/{number}.py").write_text(f"class C{number % MOST_FILES}: pass")
    assert repeated_class_names(tmp_path) == {"C0": ["core/0.py", "core/25.py"]}
    assert crowded_folders(tmp_path) == {"core": 26}
