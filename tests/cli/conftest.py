import csv
import io

import pytest

from nx_bipartite_rw.cli import main


@pytest.fixture
def run(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def call(content, *options, name="in.csv", command="project"):
        if content is not None:
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        status, (out, message) = main([command, name, *options]), capsys.readouterr()
        assert message.count("\n") == 1
        return status, list(csv.reader(io.StringIO(out))), message

    return call
