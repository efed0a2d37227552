import pytest

from cardlab.result_files.reader import read_results


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("results") / "results.txt"

    def read_text(text, games=None):
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return read_results(path, games)

    return read_text
