#!/usr/bin/env python3
"""Runs the tests that need libduckdb, Arrow's libraries or the Python package.

The first comes from conda-forge, through micromamba, unless HFSH_DUCKDB names it; the others come
from PyPI. Both are installed in ~/.cache/hfsh on first use.
"""

import os
import sys
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent
sys.path.append(str(TESTS / "conformance"))

from servers.libraries import libduckdb, python_path  # noqa: E402

os.environ |= {"HFSH_DUCKDB": libduckdb(), "HFSH_TABLES": python_path()}
# A sanitizer must find the C++ library at the program's start, and the system's may be too old.
beside = Path(libduckdb()).with_name("libstdc++.so.6")
if "-fsanitize" in os.environ.get("CFLAGS", ""):
    os.environ["LD_PRELOAD"] = str(beside) if beside.exists() else beside.name
os.execv(sys.executable, [sys.executable, TESTS / "run.py", *sys.argv[1:]])
