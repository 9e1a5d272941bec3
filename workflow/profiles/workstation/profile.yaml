# One machine: all its cores and GPUs, and no more jobs at once than its memory holds.
__use_yte__: true
__definitions__:
  - import os

cores: all
resources:
  mem_mb: ?int(0.8 * os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 1e6)
  # gpu: 1  # to use fewer than all. CUDA_VISIBLE_DEVICES chooses which
