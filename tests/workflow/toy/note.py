"""Writes down what the job was given. `hold-NAME` makes it wait, with its pid in `held-NAME`."""

import json
import os
import time
from pathlib import Path

from whodunk.io.files import atomic
from whodunk.project.excerpts import as_sheets
from whodunk.project.jobs import job


def hold(name):
    if os.path.exists(f"hold-{name}"):
        os.symlink(str(os.getpid()), f"held-{name}")
    while os.path.exists(f"hold-{name}"):
        time.sleep(0.01)


hold(f"importing-{snakemake.wildcards.name}")
with job(snakemake), atomic(snakemake.output[0]) as draft:
    draft.touch()
    hold(snakemake.wildcards.name)
    params = snakemake.params
    times_s = as_sheets(params.sheets).events.time_s.tolist()
    draft.write_text(json.dumps([params.seed, times_s, Path(params.plays.value).read_text()]))
