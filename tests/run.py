#!/usr/bin/env python3
"""Runs the tests in tests/*/test_*.py on all cores."""

import argparse
import importlib
import sys
import unittest
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

TESTS = Path(__file__).resolve().parent


def flatten(suite):
    for item in suite:
        yield from flatten(item) if isinstance(item, unittest.TestSuite) else [item]


def discover():
    """Yields the name of each test, such as link.test_builtins.Builtins.test_layer_stays."""
    for path in sorted(TESTS.glob("*/test_*.py")):
        module = importlib.import_module(f"{path.parent.name}.{path.stem}")
        for test in flatten(unittest.defaultTestLoader.loadTestsFromModule(module)):
            yield test.id()


def run(name):
    """Returns a test's outcome, and the text that explains it."""
    result = unittest.TestResult()
    unittest.defaultTestLoader.loadTestsFromName(name).run(result)
    if not result.wasSuccessful():
        faults = result.errors + result.failures
        return "failed", "".join(f"\n{test}\n{trace}" for test, trace in faults)
    if result.skipped:
        return "skipped", result.skipped[0][1]
    return "passed", ""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("filters", nargs="*", help="run the tests whose name has one of these")
    filters = parser.parse_args().filters or [""]
    names = [name for name in discover() if any(text in name for text in filters)]

    counts = Counter()
    with ProcessPoolExecutor() as pool:
        for name, (outcome, detail) in zip(names, pool.map(run, names), strict=True):
            counts[outcome] += 1
            if outcome != "passed":
                print(f"{outcome}: {name}: {detail}", flush=True)
    print(f"{counts['passed']} passed, {counts['failed']} failed, {counts['skipped']} skipped")
    return 1 if counts["failed"] or not names else 0


if __name__ == "__main__":
    sys.exit(main())
