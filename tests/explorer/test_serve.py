import os
import re
import socket
import subprocess
import sys
from inspect import signature
from pathlib import Path

import httpx
import pytest

from structured_topics.cli.serve import serve
from structured_topics.errors import InputError


def test_the_command_serves_on_loopback_and_a_key_alone_turns_nothing_on(results, stand_in):
    environment = os.environ | {"FLICKR_API_KEY": stand_in.key}
    words = [sys.executable, "-m", "structured_topics", "serve", "--port", "0"]
    words += ["--wikipedia-api", stand_in.address, "--flickr-api", stand_in.address]
    with subprocess.Popen(
        words, cwd=results.parent, env=environment, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            greeting = server.stdout.readline()
            address = re.search(r"http://127\.0\.0\.1:\d+", greeting)[0]
            pictures = httpx.get(f"{address}/api/models/imported/theirs/topics/7/pictures", timeout=60)
        finally:
            server.terminate()
    assert pictures.json() == {"pictures": {}, "pending": False, "notes": [], "unused": []}
    assert str(results.parent / "annotations") in greeting


def test_faults_at_the_start_are_told_in_one_line(command, results, tmp_path, monkeypatch, stand_in):
    monkeypatch.delenv("FLICKR_API_KEY", raising=False)
    with pytest.raises(InputError, match="there is no folder"):
        command("serve", tmp_path / "nothing")
    with pytest.raises(InputError, match="FLICKR_API_KEY"):
        command("serve", results, "--flickr", "--flickr-api", stand_in.address)
    with pytest.raises(InputError, match="holds no picture"):
        command("serve", results, "--pictures", tmp_path)
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(InputError, match="another --port"):
        command("serve", results, "--port", taken.getsockname()[1])


def test_every_option_is_documented():
    manual = (Path(__file__).parents[2] / "docs" / "explorer.md").read_text(encoding="utf-8")
    options = [name for name in signature(serve).parameters if name != "folder"]
    assert [name for name in options if f"| `--{name.replace('_', '-')}" not in manual] == []
