"""`python -m benchmarks [NAME…] [--quick]` measures, prints Markdown tables and plots time against size."""

import argparse
import json
import subprocess
import sys
from dataclasses import asdict
from importlib import import_module

from benchmarks.harness import OUTPUT, Result
from benchmarks.plot import plot_time_against_size

SPEED = (
    *("reading", "clustering", "mcl", "measures", "cell", "grid"),
    *("build", "neighbours", "build_large", "commands", "explorer"),
)
QUALITY = (
    *("tagger", "refined", "names", "coherence", "domains"),
    *("documents", "categorization", "disambiguation", "wsi", "wsi_meanings"),
)


def row(result: Result) -> str:
    cells = [result.step, result.input, f"{result.value:.3g} {result.unit}", "", "", result.note]
    if result.peer_value is not None:
        cells[3] = f"{result.peer} {result.peer_value:.3g} {result.unit}"
        cells[4] = f"{result.peer_value / result.value:.1f}×" if result.unit == "s" else ""
    return "| " + " | ".join(cell.strip() for cell in cells) + " |"


def measure(name: str, quick: bool) -> None:
    print(
        f"\n## {name}\n\n| Step | Input | Ours | Peer | Ratio | Note |\n|---|---|---|---|---|---|", flush=True
    )
    results = []
    for result in import_module(f"benchmarks.{name}").run(quick):
        print(row(result), flush=True)
        results.append(asdict(result))
    (OUTPUT / f"{name}.json").write_text(json.dumps(results, indent=1, default=float))


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help=f"of {', '.join(SPEED + QUALITY)}; by default all"
    )
    parser.add_argument("--quick", action="store_true", help="small inputs only")
    options = parser.parse_args()
    OUTPUT.mkdir(exist_ok=True)
    if len(options.names) == 1:
        measure(options.names[0], options.quick)
        saved = [
            Result(**fields)
            for file in sorted(OUTPUT.glob("*.json"))
            for fields in json.loads(file.read_text())
        ]
        plot_time_against_size(saved, OUTPUT / "time-against-size.png")
    else:  # A process each, so that none inherits another's memory or threads
        for name in options.names or SPEED + QUALITY:
            subprocess.run(
                [sys.executable, "-m", "benchmarks", name, *["--quick"] * options.quick], check=True
            )


if __name__ == "__main__":
    main()
