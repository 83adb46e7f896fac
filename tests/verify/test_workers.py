"""A worker that dies or hangs costs one verdict, and the others are still given."""

import os
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

import harness
from verify.support import FRAGMENT, VERTEX, VerifyTest


def slow_fragment(is_slow):
    """Draws what FRAGMENT does. Where the GLSL expression `is_slow` holds, that takes minutes."""
    return f"""
        IN(0) vec4 v;
        void main() {{
            vec4 x = v;
            for (int i = 0; {is_slow} && i < 60000; i++) {{ {"x = sin(x.yzwx + i);" * 8} }}
            color = {is_slow} && x.x > 2 ? x : v;
        }}"""


class Workers(VerifyTest):
    def build_batch(self, **fragments):
        return [self.build(name, vert=VERTEX, frag=frag) for name, frag in fragments.items()]

    def test_a_timeout_is_blamed_on_the_version_that_was_running(self):
        manifests = self.build_batch(
            before=slow_fragment("CHANGE(true, false)"),
            after=slow_fragment("CHANGE(false, true)"),
            last=FRAGMENT,
        )
        result = self.verify(*manifests, "-j2", "--timeout", 8, "--rounds", 200, status=1)
        self.assertEqual(
            harness.verdicts(result.stdout),
            {
                "before": ("unsupported", "timed out after 8 s on the original pipeline"),
                "after": ("invalid", "timed out after 8 s on the optimized pipeline"),
                "last": ("same", ""),
            },
        )

    @contextmanager
    def busy_worker(self, environment):
        """Gives a running verifier, and the process id of its worker, which has a device open."""
        if not Path("/proc/thread-self/children").exists():
            self.skipTest("this system does not list a process's children in /proc")
        manifests = self.build_batch(first=FRAGMENT, slow=slow_fragment("true"), last=FRAGMENT)
        command = [harness.SPVLTO_VERIFY, *manifests, "-j1", "--against", self.folder / "changed"]
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, text=True, env=environment
        ) as verifier:
            self.assertEqual(verifier.stdout.readline(), "same first\n")
            children = Path(f"/proc/{verifier.pid}/task/{verifier.pid}/children")
            yield verifier, int(children.read_text())

    def test_a_killed_worker_is_replaced(self):
        with self.busy_worker(harness.verifier_environment()) as (verifier, worker):
            os.kill(worker, signal.SIGKILL)
            verdicts = harness.verdicts(verifier.stdout.read())
        self.assertIn(verdicts["slow"].word, ("unsupported", "invalid"))
        self.assertIn("crashed (Killed", verdicts["slow"].detail)
        self.assertEqual(verdicts["last"].word, "same")

    def test_workers_do_not_race_to_create_a_folder_for_the_driver(self):
        environment = harness.verifier_environment()
        environment.pop("XDG_RUNTIME_DIR", None)
        with self.busy_worker(environment) as (verifier, worker):
            # Stopped, it closes no file while they are listed.
            os.kill(worker, signal.SIGSTOP)
            open_files = [os.path.realpath(link) for link in Path(f"/proc/{worker}/fd").iterdir()]
            os.kill(worker, signal.SIGKILL)
            verifier.communicate()
        self.assertEqual([path for path in open_files if "xdg-runtime-mesa" in path], [])

    def test_the_number_of_workers_changes_no_output(self):
        wrong = "IN(0) vec4 v; void main() { color = v * CHANGE(1, 2); }"
        manifests = self.build_batch(a=wrong, b=FRAGMENT, c=wrong)
        serial, parallel = (self.verify(*manifests, "-j", n, status=1).stdout for n in (1, 3))
        self.assertEqual(serial, parallel)
