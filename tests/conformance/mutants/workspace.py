"""A mutant's inputs in a folder that HBase or a fix may change."""

import contextlib
import os
import shutil
import tempfile
from pathlib import Path

TABLE = "t"
TABLE_DIR = f"root/data/default/{TABLE}"
MASTER_KEY = "000102030405060708090a0b0c0d0e0f"

# A program that root starts with this is bound by the modes of its files, as any other owner is.
WITHOUT_OVERRIDE = "-dac_override,-dac_read_search"
OBEYING_MODES = (
    ["setpriv", f"--bounding-set={WITHOUT_OVERRIDE}", f"--inh-caps={WITHOUT_OVERRIDE}"]
    if os.geteuid() == 0
    else []
)


@contextlib.contextmanager
def workspace(folder, modes):
    """Modes are set only here, so that a kept mutant can always be copied."""
    with tempfile.TemporaryDirectory(prefix="hfsh-mutant-") as scratch:
        copy = Path(scratch).resolve()
        shutil.copytree(folder, copy, symlinks=True, dirs_exist_ok=True)
        for path, mode in modes.items():
            (copy / path).chmod(mode)
        yield copy
