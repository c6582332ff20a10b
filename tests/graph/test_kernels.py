import subprocess
import sys

HEAD = "from structured_topics.graph.kernels import kernel\n"
FILES = {
    "__init__": "",
    "limits": "STEP = 1\n",
    "leaf": HEAD + "@kernel()\ndef leaf(x): return x + 10\n",
    "branch": HEAD + "from toy.leaf import leaf\n@kernel()\ndef branch(x): return leaf(x)\n",
    "prose": "def describe(): return 'one'\n",
    "calls": HEAD + "from toy.branch import branch\n@kernel()\ndef run(x): return _later(x)\n"
    "@kernel()\ndef _later(x): return branch(x)\n",
    "reads": HEAD + "from toy.limits import STEP\n@kernel()\ndef run(x): return x + STEP\n",
    "dotted": HEAD + "from toy import limits\n@kernel()\ndef run(x): return x + limits.STEP\n",
    "apart": HEAD + "from toy.prose import describe\n@kernel()\ndef run(x): return x\n",
}
PROGRAM = """
from toy import apart, calls, dotted, reads
for module in (calls, reads, dotted, apart):
    print(module.run(0), "cached" if module.run.stats.cache_hits else "compiled")
"""


def test_the_cache_follows_what_a_kernel_takes_from_other_files_and_nothing_else(tmp_path):
    def run(**files):
        for name, source in files.items():
            (tmp_path / "toy" / f"{name}.py").write_text(source)
        command = [sys.executable, "-B", "-c", PROGRAM]
        return subprocess.check_output(command, cwd=tmp_path, text=True).splitlines()

    (tmp_path / "toy").mkdir()
    assert run(**FILES) == ["10 compiled", "1 compiled", "1 compiled", "0 compiled"]
    edited = run(leaf=FILES["leaf"].replace("10", "20"), prose="def describe(): return 'two'\n")
    assert edited == ["20 compiled", "1 cached", "1 cached", "0 cached"]
    assert run(limits="STEP = 2\n") == ["20 cached", "2 compiled", "2 compiled", "0 cached"]
