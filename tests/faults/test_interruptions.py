"""Each rename fails in turn, a run is killed before each, and runs meet in one folder."""

import fcntl
import itertools
import os
import shutil
import signal
import subprocess

import harness
from cli.fixtures import FRAGMENT, STAGES, VERTEX, TestCase, compiled, contents

FAILING_SPVLTO = harness.SPVLTO.with_name("spvlto-failing")
NO_FAILING_ALLOCATION = os.environ | {"FAIL_FROM_BYTES": str(1 << 40)}
OTHER = ("sea.vert.spv", "sea.frag.spv", "--name", "sky")
CHANGES = {
    "a fresh folder beside another": ((*STAGES, "--name", "sea"), STAGES),
    "both modules": (STAGES, OTHER),
    "a header that goes": ((*STAGES, "--emit", "c"), OTHER),
    "a stage that goes": (STAGES, (OTHER[0], "--name", "sky", "--depth-only")),
    "shared modules": (STAGES, (*OTHER, "--dedupe")),
}


class Interruptions(TestCase):
    def setUp(self):
        super().setUp()
        self.write(OTHER[0], compiled("vert", VERTEX.replace(".xy", ".yz")))
        self.write(OTHER[1], compiled("frag", FRAGMENT.replace("xyxy", "yxyx")))

    def start_from(self, arguments):
        shutil.rmtree(self.out, ignore_errors=True)
        if arguments:
            self.spvlto(*arguments, "-o", "out")
        return contents(self.out / "sky")

    def interrupt_each(self, variable):
        """Yields each interrupted run with its arguments, and the files before and as intended."""
        for change, (earlier, later) in CHANGES.items():
            new = self.start_from(later)
            for number in itertools.count():
                old = self.start_from(earlier)
                env = NO_FAILING_ALLOCATION | {variable: str(number)}
                command = (FAILING_SPVLTO, *later, "-o", "out")
                result = harness.execute(*command, cwd=self.folder, env=env)
                if result.returncode == 0:
                    self.assertGreater(number, 2, change)
                    self.assertEqual(contents(self.out / "sky"), new, change)
                    break
                yield result, later, old, new

    def test_after_a_failed_rename_the_old_files_are_back(self):
        for result, _, old, _ in self.interrupt_each("FAIL_RENAME_AT"):
            self.assertEqual(result.returncode, 1)
            self.assertIn("cannot write it: Input/output error", result.stderr)
            self.assertEqual(contents(self.out / "sky"), old)

    def test_a_kill_leaves_no_mixed_pair_and_the_next_run_clears_up(self):
        for result, arguments, old, new in self.interrupt_each("KILL_AT_RENAME"):
            self.assertEqual(result.returncode, -signal.SIGKILL)
            left = contents(self.out / "sky")
            shown = {name: data for name, data in left.items() if ".spvlto-" not in name}
            self.assertTrue(shown.items() <= old.items() or shown.items() <= new.items())
            if "pipeline.json" in shown:
                self.assertIn(shown, (old, new))
            self.spvlto(*arguments, "-o", "out")
            self.assertEqual(contents(self.out / "sky"), new)
            self.assertEqual(list(self.out.rglob("*.spvlto-*")), [])

    def interrupt_staging(self, variable):
        """Interrupts the second of three pipelines. Also returns the files as intended."""
        pipelines = [{"name": name} for name in "abc"]
        self.write("abc.json", {"defaults": {"stages": STAGES}, "pipelines": pipelines})
        self.start_from(["abc.json"])
        whole = contents(self.out)
        self.start_from(None)
        command = (FAILING_SPVLTO, "abc.json", "-j", "1", "-o", "out")
        env = NO_FAILING_ALLOCATION | {variable: "1"}
        return harness.execute(*command, cwd=self.folder, env=env), whole

    def listing(self):
        return sorted(path.name for path in self.out.iterdir())

    def test_a_staged_folder_that_cannot_be_renamed_is_written_in_place(self):
        result, whole = self.interrupt_staging("FAIL_RENAME_AT")
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertEqual(contents(self.out), whole)
        self.assertEqual(self.listing(), ["a", "b", "c"])

    def test_a_kill_leaves_only_whole_folders_in_an_output_folder_that_was_empty(self):
        result, whole = self.interrupt_staging("KILL_AT_RENAME")
        self.assertEqual(result.returncode, -signal.SIGKILL)
        self.assertEqual(self.listing(), [".spvlto-new", "a"])
        self.assertEqual(len(contents(self.out / "a")), 3)
        self.spvlto("abc.json", "-o", "out")
        self.assertEqual(contents(self.out), whole)
        self.assertEqual(self.listing(), ["a", "b", "c"])

    def test_the_staging_folder_of_a_run_in_progress_stays(self):
        self.interrupt_staging("KILL_AT_RENAME")
        staging = self.out / ".spvlto-new"
        descriptor = os.open(staging, os.O_RDONLY)
        self.addCleanup(os.close, descriptor)
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        self.spvlto("abc.json", "-o", "out")
        self.assertEqual(contents(staging / "b"), contents(self.out / "b"))

    def test_clearing_the_staging_folder_spares_the_inputs(self):
        self.interrupt_staging("KILL_AT_RENAME")
        left = self.out / ".spvlto-new/b"
        before = contents(left)
        self.spvlto(left / "pipeline.json", "-o", "out")
        self.assertEqual(contents(left), before)

    def test_clearing_the_staging_folder_follows_no_link(self):
        self.spvlto(*STAGES, "-o", "mine")
        mine = self.folder / "mine"
        before = contents(mine)
        for link, target in ((".spvlto-new", mine), (".spvlto-new/sky", mine / "sky")):
            self.start_from(None)
            (self.out / link).parent.mkdir(parents=True)
            (self.out / link).symlink_to(target)
            self.spvlto(*STAGES, "-o", "out")
            self.assertEqual(contents(mine), before)

    def test_no_pipeline_is_named_like_the_staging_folder(self):
        command = (harness.SPVLTO, *STAGES, "--name", ".spvlto-new", "-o", "out")
        result = harness.execute(*command, cwd=self.folder)
        self.assertNotEqual(result.returncode, 0)
        self.assertIn("spvlto keeps temporary files there", result.stderr)

    def test_the_draft_of_a_killed_report_is_cleared(self):
        arguments = (*STAGES, "--dry-run", "--report", "r.json")
        self.spvlto(*arguments)
        before = contents(self.folder)
        env = NO_FAILING_ALLOCATION | {"KILL_AT_RENAME": "0"}
        harness.execute(FAILING_SPVLTO, *arguments, "--name", "sea", cwd=self.folder, env=env)
        self.assertEqual(set(contents(self.folder)) - set(before), {"r.json.spvlto-new"})
        self.spvlto(*arguments)
        self.assertEqual(contents(self.folder), before)

    def test_runs_into_one_folder_take_turns(self):
        versions = (STAGES, OTHER, (*STAGES, "--emit", "c"))
        whole = [self.start_from(arguments) for arguments in versions]
        for _ in range(5):
            self.start_from(None)
            runs = [
                subprocess.Popen(
                    [harness.SPVLTO, "-q", *arguments, "-o", "out", "--stamp", "stamp"],
                    cwd=self.folder,
                )
                for arguments in versions * 2
            ]
            self.assertEqual([run.wait() for run in runs], [0] * len(runs))
            self.assertIn(contents(self.out / "sky"), whole)
