import os
from pathlib import Path

import pytest

from pr_symbolic.files import write_atomically

posix = pytest.mark.skipif(os.name != "posix", reason="needs modes, links and named pipes")


def test_text_is_utf8_and_nothing_else_is_left(tmp_path):
    write_atomically(tmp_path / "a.txt", "μ\n")
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("a.txt", b"\xce\xbc\n")]


@pytest.mark.parametrize("failure", [KeyboardInterrupt(), OSError(28, "No space left on device")])
def test_a_write_that_stops_halfway_keeps_the_old_file(tmp_path, monkeypatch, failure):
    target = tmp_path / "a.txt"
    target.write_text("old")

    def halfway(path, data):
        path.write_text("ne")
        raise failure

    monkeypatch.setattr(Path, "write_bytes", halfway)
    with pytest.raises(type(failure)):
        write_atomically(target, "new")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("a.txt", "old")]


def test_an_error_names_the_file_that_was_asked_for(tmp_path):
    target = tmp_path / "missing" / "a.txt"
    with pytest.raises(FileNotFoundError) as caught:
        write_atomically(target, "new")
    assert caught.value.filename == str(target)


@posix
def test_a_private_file_stays_private_and_a_link_stays_a_link(tmp_path):
    target, link = tmp_path / "marks.csv", tmp_path / "link.csv"
    target.touch(mode=0o600)
    link.symlink_to(target)
    write_atomically(link, "new")
    assert link.is_symlink()
    assert (target.read_text(), target.stat().st_mode & 0o777) == ("new", 0o600)


@posix
def test_a_named_pipe_is_written_to_and_not_replaced(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    write_atomically(pipe, "new")
    assert os.read(reader, 10) == b"new"
    os.close(reader)
