"""Find who did it in sports video, from weak labels."""

import gc
import os
import sys

# These libraries report on their use to their makers, unless told otherwise before they load.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
sys.modules.setdefault("openvino_telemetry", None)  # type: ignore[arg-type]
# Without huge pages, faulting in each large tensor takes a fifth of a convolutional network's time.
os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")
# In a job of the workflow, searching for garbage would take a sixth of the imports.
if "WHODUNK_RUN" in os.environ:
    gc.set_threshold(50_000)
