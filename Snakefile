# Build, label and compare topic models: thesauri × thresholds × clustering methods.

from pathlib import Path

from structured_topics.bundle import bundled
from structured_topics.errors import one_line_errors
from structured_topics.workflow.grid import Grid


configfile: bundled("config.yaml")


# A job's own folder, as `structured-topics init` makes it, adds to the defaults.
if Path("config.yaml").exists() and not bundled("config.yaml").samefile("config.yaml"):

    configfile: "config.yaml"


with one_line_errors():
    grid = Grid(config)


report: "workflow/report/workflow.rst"


include: "workflow/rules/common.smk"
include: "workflow/rules/inputs.smk"
include: "workflow/rules/building_inputs.smk"
include: "workflow/rules/building.smk"
include: "workflow/rules/thesauri.smk"
include: "workflow/rules/models.smk"
include: "workflow/rules/evaluation.smk"
include: "workflow/rules/reporting.smk"
include: "workflow/rules/published.smk"
include: "workflow/rules/categorization.smk"
include: "workflow/rules/documents.smk"
include: "workflow/rules/wsi.smk"


rule all:
    default_target: True
    input:
        rules.tables.output,
        rules.report.output,
