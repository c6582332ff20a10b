import os
import subprocess
import sys

import yaml

import structured_topics as st
from structured_topics.workflow.conda import write_environment


def test_condas_environment_has_the_dependencies_and_finds_this_package(tmp_path):
    packages = yaml.safe_load(write_environment(tmp_path, None).read_text())["dependencies"][-1]["pip"]
    assert any(package.startswith("polars") for package in packages)
    assert not any(package.startswith(("pytest", "torch", "-")) for package in packages)

    code = "import structured_topics as st; print(st.__version__)"
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    printed = subprocess.check_output([sys.executable, "-S", "-P", "-c", code], env=environment, text=True)
    assert printed.strip() == st.__version__
