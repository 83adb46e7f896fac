"""Holds the Windows build, under wine, against the build for this machine.

Each has a copy of the same inputs. Making a wine prefix takes far longer than all the checks, so
they are the subtests of one test.
"""

import json
import os
import shutil
import subprocess

import harness
from cases.sources import CASES, build_case
from cli import fixtures
from cli.fixtures import FRAGMENT, VERTEX, contents
from windows import wine

# No one of Windows' older code pages has all these letters.
FOLDER = "Шейдеры é 漢字 🎮"
MANIFESTS = [f"{FOLDER}/{case.name}/pipeline.json" for case in CASES]
STAGES = [f"{FOLDER}/ciel/é.vert.spv", f"{FOLDER}/ciel/é.frag.spv"]

CONSTANTS = """
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(constant_id = 0) const double tiny = 1;
layout(constant_id = 1) const double tie = 1;
layout(constant_id = 2) const float16_t narrow = 1.0hf;
layout(constant_id = 3) const int64_t wide = 1l;
layout(constant_id = 4) const float third = 1;
layout(binding = 0) buffer Results { double a, b, c, d; int64_t e; };
void main() {
    a = tiny; b = sqrt(tie); c = narrow; d = floor(1e9 / third) + fract(third); e = wide * 3l;
    gl_Position = vec4(1);
}
"""
VALUES = [2.2250738585072014e-308, 9007199254740993.0, 0.33349609375, 2**40 + 1, 1 / 3]


def backslashed(path):
    return path.replace("/", "\\")


class Anywhere(fixtures.TestCase):
    def test_backslashes_in_module_paths_are_slashes(self):
        self.write("a/sky.json", {"stages": ["..\\sky.vert.spv", ".\\..\\sky.frag.spv"]})
        self.spvlto("a/sky.json", "-o", "typed")
        self.spvlto(*fixtures.STAGES, "-o", "out")
        self.assertEqual(contents(self.folder / "typed"), contents(self.out))


class Windows(harness.TestCase):
    def test_under_wine(self):
        wine.skip_unless_available()
        inputs, self.native, self.windows = (self.folder / name for name in ("in", "a", "b"))
        for case in CASES:
            build_case(case, inputs / FOLDER / case.name)
        harness.glsl("vert", VERTEX, inputs / STAGES[0])
        harness.glsl("frag", FRAGMENT, inputs / STAGES[1])
        harness.glsl("vert", CONSTANTS, inputs / "constants.spv")

        with wine.Wine(self.folder / "wine") as self.wine:
            for name in (name for name in vars(Windows) if name.startswith("check_")):
                for copy in (self.native, self.windows):
                    shutil.rmtree(copy, ignore_errors=True)
                    shutil.copytree(inputs, copy)
                with self.subTest(name):
                    getattr(self, name)()

    def write(self, name, content):
        """Gives both builds a file of bytes, or else of JSON."""
        if not isinstance(content, bytes):
            content = json.dumps(content, ensure_ascii=False).encode()
        for copy in (self.native, self.windows):
            (copy / name).write_bytes(content)

    def on_native(self, *args, status=0):
        result = subprocess.run(
            [harness.SPVLTO, *args],
            cwd=self.native,
            capture_output=True,
            timeout=harness.TIMEOUT_SECONDS,
        )
        self.assertEqual(result.returncode, status, result.stderr)
        return result

    def on_windows(self, *args, status=0):
        result = self.wine.run(wine.PROGRAM, *args, cwd=self.windows)
        self.assertEqual(result.returncode, status, result.stderr.decode(errors="replace"))
        return result

    def assert_same_files(self):
        native, windows = contents(self.native), contents(self.windows)
        self.assertEqual(sorted(native), sorted(windows))
        self.assertEqual([name for name in native if native[name] != windows[name]], [])

    def assert_same(self, *args, status=0):
        """Given the same arguments, both print and write the same bytes."""
        native = self.on_native(*args, status=status)
        windows = self.on_windows(*args, status=status)
        self.assertEqual((windows.stdout, windows.stderr), (native.stdout, native.stderr))
        self.assert_same_files()
        return windows

    def check_cases_with_backslashed_paths(self):
        for name, *flags in (
            ("plain", "--emit", "c"),
            ("moved", "--move-code", "--strip-debug", "-j1"),
            ("shared", "--dedupe", "--max-variants", "1", "-j7"),
        ):
            args = [*MANIFESTS, "-o", f"{FOLDER}/résultats/{name}/", *flags]
            self.on_native(*args)
            self.on_windows(*map(backslashed, args))
            written = self.windows.glob(f"{FOLDER}/résultats/{name}/*/pipeline.json")
            self.assertEqual(sorted(path.parent.name for path in written), [c.name for c in CASES])
        self.assert_same_files()

    def check_report_summary_and_depfile(self):
        result = self.assert_same(*MANIFESTS, "-o", "é", "--report", "-", "--depfile", "é.d")
        self.assertEqual(len(json.loads(result.stdout)["pipelines"]), len(CASES))

    def check_spvlto_opt_through_pipes(self):
        """Text mode would change the bytes 10 and 26, which both occur."""
        module = (self.native / "constants.spv").read_bytes()
        self.assertLessEqual({10, 26}, set(module))
        flags = (
            "--set-spec-const-default-value=0:0.1 4:0.3",
            "--freeze-spec-const",
            "-O",
            "-o",
            "-",
        )
        native = subprocess.check_output([harness.SPVLTO_OPT, *flags], input=module)
        program = os.path.join(os.path.dirname(wine.PROGRAM), "spvlto-opt.exe")
        windows = self.wine.run(program, *flags, cwd=self.windows, stdin=None, input=module)
        self.assertEqual((windows.returncode, windows.stdout), (0, native), windows.stderr)

    def check_baked_constants(self):
        stage = {"module": "constants.spv", "specialize": dict(enumerate(VALUES))}
        self.write("constants.json", {"stages": [stage]})
        self.assert_same("constants.json", "-o", "out")
        self.assertNotIn("SpecId", harness.disassemble(self.windows / "out/constants/vert.spv"))

    def check_errors(self):
        self.write("cut.spv", (self.native / STAGES[0]).read_bytes()[:200])
        self.write("cut.json", {"stages": ["cut.spv"]})
        self.write("lost.json", {"stages": ["où/est.spv"]})
        self.write("deep.json", b'{"stages":' + b"[" * 2000 + b"]" * 2000 + b"}")
        self.write("deeper.json", b"[" * 5000)
        inputs = ["cut.json", "lost.json", "deep.json", "deeper.json", FOLDER, "à.json"]
        result = self.assert_same(*inputs, "-o", "out", "-j4", status=1)
        self.assertEqual(result.stderr.count(b"error:"), len(inputs))
        self.assert_same("--dedupe=1", status=2)

    def check_files_typed_on_windows(self):
        stages = ["ciel\\é.vert.spv", "..\\" + backslashed(STAGES[1])]
        self.write(f"{FOLDER}/ciel.json", {"name": "天空", "stages": stages})
        self.write("à.txt", f'\ufeff"{FOLDER}\\ciel.json"\r\n-o\r\nà\\ü\r\n'.encode())
        self.on_native(f"{FOLDER}/ciel.json", "-o", "à/ü")
        self.on_windows("@à.txt")
        self.assertTrue((self.windows / "à/ü/天空/frag.spv").is_file())
        self.assert_same_files()

    def check_drive_letters(self):
        vertex, fragment = (wine.drive_path(self.windows / stage) for stage in STAGES)
        self.write(f"{FOLDER}/é.json", {"stages": [vertex, fragment.removeprefix("Z:")]})
        self.on_native(*STAGES, "-o", "x/y")
        self.on_windows(f"Z:{FOLDER}\\é.json", "-o", wine.drive_path(self.windows / "x/y"))
        self.assert_same_files()

    def check_wildcards(self):
        self.on_native(*STAGES, "-o", "out")
        shutil.copytree(self.windows / FOLDER / "ciel", self.windows / "à")
        self.on_windows("à\\*.spv", "-o", "out")
        self.assertEqual(contents(self.windows / "out"), contents(self.native / "out"))

    def check_init(self):
        self.on_native("init", f"{FOLDER}/ciel", "-o", f"{FOLDER}/é.json")
        self.on_windows("init", f"{FOLDER}\\ciel\\", "-o", f"{FOLDER}\\é.json")
        self.assert_same_files()

    def check_files_are_replaced_whole_and_only_if_changed(self):
        self.on_windows(*STAGES, "-o", "out", "--report", "report.json")
        stale, fresh = self.windows / "out/é/vert.spv", self.windows / "out/é/frag.spv"
        stale.write_bytes(b"old")
        (self.windows / "report.json").write_bytes(b"")
        os.utime(fresh, (0, 0))
        with stale.open("rb") as reader:
            self.assert_same(*STAGES, "-o", "out", "--report", "report.json")
            self.assertEqual(reader.read(), b"old")
        self.assertEqual(fresh.stat().st_mtime, 0)

    def check_file_that_is_open_elsewhere_stays(self):
        self.write("sky.json", {"stages": STAGES})
        self.on_windows("sky.json", "-o", "out")
        (self.windows / "out/sky/vert.spv").write_bytes(b"old")
        before = contents(self.windows)
        spvlto = [wine.drive_path(wine.PROGRAM), "sky.json", "-q", "-o", "out"]
        result = self.wine.run("cmd", "/c", *spvlto, ">>out\\sky\\vert.spv", cwd=self.windows)
        self.assertRegex(result.stderr, b"vert.spv: error: .*another program has it open")
        self.assertEqual(contents(self.windows), before)

    def check_inputs_are_known_under_other_names(self):
        self.write("sky.json", {"stages": STAGES})
        (self.windows / "out/sky").mkdir(parents=True)
        os.link(self.windows / STAGES[0], self.windows / "out/sky/vert.spv")
        before = contents(self.windows)
        result = self.on_windows("sky.json", "-o", "out", "--report", ".\\SKY.JSON", status=1)
        self.assertEqual(result.stderr.count(b"that would overwrite an input"), 2)
        self.assertEqual(contents(self.windows), before)

    def check_report_to_a_device(self):
        self.on_native(*STAGES, "-o", "out")
        self.on_windows(*STAGES, "-o", "out", "--report", "NUL")
        self.assert_same_files()

    def check_reserved_names(self):
        refused = {
            "reserves it for a device": ["CON", "nul", "Aux.sky", "com1 .x", "LPT²", "conout$"],
            "drops a dot or a space": ["sky.", "sky "],
            "allows none of": [f"a{letter}b" for letter in '*?"<>|'],
        }
        allowed = [" sky", "com10", "console", "sky.nul"]
        names = [name for group in refused.values() for name in group] + allowed
        self.write("all.json", {"pipelines": [{"name": name, "stages": STAGES} for name in names]})
        errors = self.on_windows("all.json", "-o", "out", status=1).stderr.decode()
        for cause, group in refused.items():
            for name in group:
                self.assertIn(
                    f'"{name}" cannot name a folder of the output: Windows {cause}', errors
                )
        self.assertEqual(sorted(os.listdir(self.windows / "out")), allowed)
        self.on_native("all.json", "-o", "out")

    def check_console(self):
        shown = self.wine.run_on_console(wine.PROGRAM, "Шé.json", "-o", "out", cwd=self.windows)
        self.assertIn("Шé.json:", shown)
