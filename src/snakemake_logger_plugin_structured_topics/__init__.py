"""What a run shows: its progress, what the jobs had to say, and the cause of a failure.

Snakemake finds a logger by the name of its package, and writes its own full log beside it.
"""

import re
import sys
from collections import defaultdict
from logging import ERROR, LogRecord
from pathlib import Path
from typing import Any

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent

LINES_A_RULE = 15
LINES_OF_A_FAILURE = 30
PROGRESS_LINES = 10

# Snakemake marks these messages with no event. Any other is shown, so that none of its answers is lost.
_ROUTINE = re.compile(
    r"Assuming unrestricted|Building DAG|Using shell|Conda environments: ignored|Group jobs|Select jobs"
    r"|Job \S+ has been submitted|Touching output|Activating conda|Elapsed time"
    r"|Removing (output files|temporary output)|Restored previous|Cannot restore"
    r"|Shutting down|Exiting because"
    r"|RuleException:\nCalledProcessError|WorkflowError:\nAt least one job"
)
# The lines of a job's log that say how far it has got, and how long it took.
_PROGRESS = re.compile(r"[^:]+: (\d+( of \d+)?|[\d,]+ words, [\d,]+ a second)(, .+ left)?")
_TIME = re.compile(r"[\d.,]+ seconds")


class LogHandler(LogHandlerBase):
    writes_to_file = False
    needs_rulegraph = False
    has_filter = True
    has_formatter = True

    def __post_init__(self) -> None:
        self.running: dict[int, dict[str, Any]] = {}
        self.said: dict[str, set[str]] = defaultdict(set)  # By rule
        self.progress = Bar() if sys.stderr.isatty() else Lines()
        self.quiet = set(map(str, self.common_settings.quiet or ()))

    @property
    def writes_to_stream(self) -> bool:
        """Snakemake speaks for itself when one of its options asks for details."""
        asked = self.common_settings
        return not (asked.dryrun or asked.printshellcmds or asked.verbose or asked.debug_dag)

    def emit(self, record: LogRecord) -> None:
        fields = vars(record)
        match fields.get("event"):
            case LogEvent.JOB_INFO:
                self.running[fields["jobid"]] = fields
            case LogEvent.JOB_ERROR if self.running.pop(fields["jobid"], None):  # It is told twice.
                self._explain(fields)
            case _ if "all" in self.quiet and record.levelno < ERROR:
                pass
            case LogEvent.JOB_FINISHED if job := self.running.pop(fields["job_id"], None):
                self._relay(job)
            case _ if self.writes_to_stream:
                self._narrate(record)

    def close(self) -> None:
        self.progress.stop()
        super().close()

    def _narrate(self, record: LogRecord) -> None:
        fields, message = vars(record), record.getMessage()
        rules = dict.fromkeys(job["rule_name"] for job in self.running.values())
        match fields.get("event"):
            case LogEvent.RUN_INFO | LogEvent.PROGRESS if "progress" in self.quiet:
                pass
            case LogEvent.RUN_INFO:
                self.progress.update(0, fields["stats"]["total"])
            case LogEvent.PROGRESS:
                self.progress.update(fields["done"], fields["total"])
            case LogEvent.SHELLCMD:
                self.progress.describe(", ".join(rules))
            case None if fields.get("summary"):
                print(message, flush=True)
            case None | LogEvent.ERROR if not _ROUTINE.match(message):
                self.progress.say(message)

    def _relay(self, job: dict[str, Any]) -> None:
        """Show what a job printed. The many jobs of one rule often give the same warning."""
        said = self.said[job["rule_name"]]
        for line in _printed(job):
            if line in said or _PROGRESS.fullmatch(line):
                continue
            said.add(line)
            if len(said) <= LINES_A_RULE:
                self.progress.say(line)
            elif len(said) == LINES_A_RULE + 1:
                self.progress.say(f"The rule {job['rule_name']} has more to say in its logs: {job['log'][0]}")

    def _explain(self, job: dict[str, Any]) -> None:
        heading = f"The rule {job['rule_name']} failed. Its log: {', '.join(job['log']) or 'none'}"
        executor = [job["rule_msg"]] if job["rule_msg"] else []  # Such as a cluster's time limit
        self.progress.say("\n".join([heading, *executor, *_printed(job)[-LINES_OF_A_FAILURE:]]))


def _printed(job: dict[str, Any]) -> list[str]:
    logs = [file for file in map(Path, job["log"]) if file.is_file()]
    lines = (line for file in logs for line in file.read_text("utf-8", "replace").splitlines())
    return [line for line in lines if line.strip() and not _TIME.fullmatch(line)]


class Lines:
    """Progress for a file or a pipe."""

    shown = -1

    def update(self, done: int, total: int) -> None:
        if (part := PROGRESS_LINES * done // total) > self.shown:
            self.shown = part
            self.say(f"{done} of {total} jobs done")

    def describe(self, work: str) -> None:
        pass

    def say(self, text: str) -> None:
        print(text, file=sys.stderr, flush=True)

    def stop(self) -> None:
        pass


class Bar:
    """Progress for a terminal."""

    def __init__(self) -> None:
        # Every Snakemake that is installed beside this package imports it, whatever its workflow.
        from rich import progress
        from rich.console import Console

        self.bar = progress.Progress(
            progress.BarColumn(20),
            progress.MofNCompleteColumn(),
            "jobs",
            progress.TimeElapsedColumn(),
            "{task.description}",
            console=Console(stderr=True),
            refresh_per_second=2,
            redirect_stdout=False,
        )
        self.task = self.bar.add_task("")

    def update(self, done: int, total: int) -> None:
        self.bar.update(self.task, completed=done, total=total)
        if done < total:
            self.bar.start()
        else:
            self.describe("")
            self.stop()

    def describe(self, work: str) -> None:
        self.bar.update(self.task, description=work)

    def say(self, text: str) -> None:
        self.bar.console.out(text, highlight=False)

    def stop(self) -> None:
        if self.bar.live.is_started:
            self.bar.stop()
