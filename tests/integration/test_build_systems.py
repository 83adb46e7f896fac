"""Each build system builds, then does nothing, and after an edit changes only what it must."""

import json
import shutil
import struct
import time

import harness
from integration import support

ODD = "odd #1 $HOME"


def times(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.stat().st_mtime_ns for path in files}


class BuildTestCase(support.TestCase):
    def let_the_clock_pass(self):
        """Waits until a new file is newer than all others, however coarse their times are."""
        probe = self.folder / "clock"
        newest = max(times(self.project).values())
        probe.touch()
        while probe.stat().st_mtime_ns <= newest:
            time.sleep(0.01)
            probe.touch()

    def edit_sky(self):
        self.let_the_clock_pass()
        shader = self.project / "shaders/sky.frag"
        shader.write_text(shader.read_text().replace("0.75", "0.375"))

    def changed_by(self, build, folder):
        before = times(folder)
        self.let_the_clock_pass()
        self.tool(*build)
        return {name for name, written in times(folder).items() if before.get(name) != written}

    def assert_idle(self, build, folder):
        """The programs' runs are counted, since one that changes nothing leaves no trace."""
        runs = self.runs.read_text()
        self.assertEqual(self.changed_by(build, folder), set())
        self.assertEqual(self.runs.read_text(), runs)

    def setUp(self):
        super().setUp()
        self.prefix = shutil.copytree(support.PREFIX, self.folder / "my tools", symlinks=True)
        program = self.prefix / "bin/spvlto"
        program.rename(self.prefix / "bin/spvlto.real")
        program.write_text('#!/bin/sh\necho >>"$0.runs"\nexec "$0.real" "$@"\n')
        program.chmod(0o755)
        self.runs = self.prefix / "bin/spvlto.runs"

    def assert_incremental(self, build, folder, edit=None, changed=("sky/frag.spv",)):
        folder = self.project / folder
        self.tool(*build)
        harness.validate_pipeline(folder / "sky")
        self.assertIn("forest/vert.spv", times(folder))
        self.assert_idle(build, folder)

        (edit or self.edit_sky)()
        self.assertEqual(self.changed_by(build, folder), set(changed))
        self.assertIn(struct.pack("<f", 0.375), (folder / "sky/frag.spv").read_bytes())
        self.assert_idle(build, folder)


class Examples(BuildTestCase):
    """The modules are made by the same build."""

    def assert_cmake_is_incremental(self, generator):
        self.tool("cmake", "-B", "b", "-G", generator, CC=support.CC)
        build = ("cmake", "--build", "b")
        self.assert_incremental(build, "b/pipelines", changed=("sky/frag.spv", "sky/pipeline.h"))
        modules = ("b/sky.vert.spv", "b/sky.frag.spv")
        self.assertEqual(self.tool("b/optimize", *modules), support.SKY_SUMMARY)

    def assert_cmake_embeds_an_edit_in_one_build(self):
        self.let_the_clock_pass()
        shader = self.project / "shaders/sky.frag"
        shader.write_text(shader.read_text().replace("0.375", "0.625"))
        self.tool("cmake", "--build", "b", "--target", "embed")
        self.tool("sh", "-c", "b/embed >embedded.spv")
        embedded = (self.project / "embedded.spv").read_bytes()
        self.assertIn(struct.pack("<f", 0.625), embedded)
        self.assertEqual(embedded, (self.project / "b/pipelines/sky/frag.spv").read_bytes())

    def test_cmake_with_ninja(self):
        self.assert_cmake_is_incremental("Ninja")
        self.assert_cmake_embeds_an_edit_in_one_build()

    def test_cmake_with_make(self):
        self.assert_cmake_is_incremental("Unix Makefiles")
        self.assert_cmake_embeds_an_edit_in_one_build()

    def test_meson(self):
        self.tool("meson", "setup", "b")
        self.assert_incremental(("ninja", "-C", "b"), "b/pipelines")

    def test_ninja(self):
        self.assert_incremental(("ninja",), "out/pipelines")

    def test_make(self):
        self.assert_incremental(("make",), "out/pipelines")

    def test_make_goes_on_after_a_module_is_removed(self):
        self.tool("make")
        self.let_the_clock_pass()
        sky = {"name": "sky", "stages": ["sky.vert.spv", "sky.frag.spv"]}
        (self.project / "shaders/pipelines.json").write_text(json.dumps(sky))
        for path in self.project.glob("*/forest.*"):
            path.unlink()
        self.tool("make")
        self.assertNotIn("forest", (self.project / "out/pipelines.d").read_text())

    def test_make_goes_on_after_a_manifest_is_renamed(self):
        self.compile_shaders(self.project)
        (self.project / "Makefile").write_text(
            "stamp:\n\tspvlto *.json -o out --stamp $@ --depfile d\n-include d\n"
        )
        (self.project / "budget.json").unlink()
        self.tool("make")
        (self.project / "pipelines.json").rename(self.project / "renamed.json")
        self.tool("make")
        self.assertIn("renamed.json", (self.project / "d").read_text())


class Depfiles(BuildTestCase):
    """The modules lie in an oddly named folder, and only the depfile names them."""

    def prepare(self, folder, build_file, text):
        self.modules = self.project / folder
        self.modules.mkdir()
        self.compile_shaders(self.modules)
        (self.project / build_file).write_text(text)

    def edit_module(self):
        self.edit_sky()
        self.compile_shader("sky.frag", self.modules)

    def test_ninja(self):
        odd = ODD.replace("$", "$$").replace(" ", "$ ")
        text = (
            "rule spvlto\n"
            f"  command = spvlto $in -o '{odd}/out' --stamp $out --depfile rules.d\n"
            "  depfile = rules.d\n"
            f"build {odd}/stamp: spvlto {odd}/pipelines.json\n"
        )
        self.prepare(ODD, "build.ninja", text)
        self.assert_incremental(("ninja",), f"{ODD}/out", self.edit_module)

    def test_make(self):
        quoted = ODD.replace("$", "$$")
        target = quoted.replace(" ", "\\ ").replace("#", "\\#")
        text = (
            f"{target}/stamp:\n"
            f"\tspvlto '{quoted}/pipelines.json' -o '{quoted}/out' --stamp '$@' --depfile rules.d\n"
            "-include rules.d\n"
        )
        self.prepare(ODD, "Makefile", text)
        self.assert_incremental(("make",), f"{ODD}/out", self.edit_module)

    def assert_cmake_follows_the_depfile(self, generator):
        text = (
            "cmake_minimum_required(VERSION 3.20)\n"
            "project(game NONE)\n"
            "find_package(spvlto REQUIRED)\n"
            'spvlto_add_pipelines(all_shaders MANIFESTS "my modules/pipelines.json"\n'
            '  OUTPUT_DIRECTORY "my output" OPTIONS --strip-debug)\n'
        )
        self.prepare("my modules", "CMakeLists.txt", text)
        self.tool("cmake", "-B", "b", "-G", generator)
        self.assert_incremental(("cmake", "--build", "b"), "b/my output", self.edit_module)
        self.assertNotIn("OpName", harness.disassemble(self.project / "b/my output/sky/vert.spv"))

    def test_cmake_with_ninja(self):
        self.assert_cmake_follows_the_depfile("Ninja")

    def test_cmake_with_make(self):
        self.assert_cmake_follows_the_depfile("Unix Makefiles")


class CMakeOutputs(BuildTestCase):
    """The pipelines are named in CMake, in a project whose own path no depfile could hold."""

    def describe(self, arguments):
        (self.project / "CMakeLists.txt").write_text(
            "cmake_minimum_required(VERSION 3.20)\nproject(game NONE)\n"
            f"find_package(spvlto REQUIRED)\nspvlto_add_pipelines(out {arguments})\n"
        )

    def assert_outputs_are_kept_whole(self, generator, folder="my game"):
        self.project = self.project.rename(self.folder / folder)
        self.compile_sky()
        sky = "PIPELINE sky MODULES sky.vert.spv sky.frag.spv"
        harness.glsl("comp", "void main() {}", self.project / "blur.spv")
        blur = "PIPELINE blur MODULES blur.spv"
        self.describe(f'{sky} {blur} EMIT_C PIPELINE "FOG=1 é" MODULES sky.vert.spv')
        self.tool("cmake", "-B", "b", "-G", generator)
        build, out = ("cmake", "--build", "b"), self.project / "b/out"
        self.tool(*build)
        harness.validate_pipeline(out / "sky")
        self.assert_idle(build, out)
        modules = ("sky/frag.spv", "blur/comp.spv", "FOG=1 é/vert.spv")
        for name in (*modules, "sky/pipeline.json", "sky/pipeline.h"):
            (out / name).unlink()
            self.assertEqual(self.changed_by(build, out), {name})
        self.assert_idle(build, out)

        (out / "sky/notes.txt").write_text("mine")
        self.tool(*build, "--target", "clean")
        self.assertEqual(set(times(out)), {"sky/notes.txt"})

        self.let_the_clock_pass()
        self.describe(f"{sky} OPTIONS --dedupe")
        self.tool(*build)
        self.assert_idle(build, out)
        module = next(out.glob("modules/*.spv"))
        module.unlink()
        self.assertEqual(self.changed_by(build, out), {f"modules/{module.name}"})
        self.tool(*build, "--target", "clean")
        self.assertEqual(set(times(out)), {"sky/notes.txt"})

    def test_ninja(self):
        self.assert_outputs_are_kept_whole("Ninja", "arch=x64")

    def test_make(self):
        self.assert_outputs_are_kept_whole("Unix Makefiles", "bob's game")


class CMakePackage(support.TestCase):
    def configure(self, text, language="NONE"):
        start = f"cmake_minimum_required(VERSION 3.20)\nproject(game {language})\n"
        (self.project / "CMakeLists.txt").write_text(start + text)
        self.tool("cmake", "-B", "b", "-G", "Ninja", CC=support.CC)

    def test_the_shared_library_links(self):
        self.configure(
            "find_package(spvlto REQUIRED)\nfind_package(spvlto REQUIRED)\n"
            "add_executable(optimize optimize.c)\n"
            "target_link_libraries(optimize spvlto::shared)\n",
            "C",
        )
        self.tool("cmake", "--build", "b")
        self.assertEqual(self.tool("b/optimize", *self.compile_sky()), support.SKY_SUMMARY)

    def test_headers_are_known_for_manifests_as_windows_saves_them(self):
        self.compile_sky()
        stages = '"stages": ["sky.vert.spv", "sky.frag.spv"]'
        (self.project / "a.b.json").write_text(f"\ufeff{{\r\n{stages}}}", "utf-8")
        (self.project / "c.json").write_text(f'\ufeff{{"name": "blå",\r\n{stages}}}', "utf-8")
        many = {"defaults": json.loads(f"{{{stages}}}"), "pipelines": [{}, {"name": "grön"}]}
        (self.project / "d.json").write_text(json.dumps(many))
        self.configure(
            "find_package(spvlto REQUIRED)\n"
            "spvlto_add_pipelines(shaders EMIT_C MANIFESTS a.b.json c.json d.json)\n"
        )
        headers = [f"shaders/{name}/pipeline.h" for name in ("a.b", "blå", "grön", "d")]
        self.tool("ninja", "-C", "b", *headers)
        self.assertTrue(all((self.project / "b" / header).exists() for header in headers))

    def test_a_manifest_is_parsed_once_however_many_pipelines_it_has(self):
        pipelines = [{"name": f"p{i}", "stages": ["a.spv"]} for i in range(50)]
        (self.project / "a.json").write_text(json.dumps({"pipelines": pipelines}))
        self.configure(
            "find_package(spvlto REQUIRED)\nspvlto_add_pipelines(shaders EMIT_C MANIFESTS a.json)\n"
        )
        self.assertIn("shaders/p49/pipeline.h", (self.project / "b/build.ninja").read_text())
        self.tool("cmake", "b", "--trace-expand", "--trace-redirect=trace")
        commands = (self.project / "trace").read_text().splitlines()
        self.assertLess(sum('"p0"' in line and '"p49"' in line for line in commands), 10)

    def test_a_manifest_and_its_modules_may_be_made_by_the_build(self):
        (self.project / "ready").mkdir()
        self.compile_shaders(self.project / "ready")
        self.configure(
            "find_package(spvlto REQUIRED)\n"
            "add_custom_command(OUTPUT made/pipelines.json VERBATIM COMMAND\n"
            '  "${CMAKE_COMMAND}" -E copy_directory "${CMAKE_SOURCE_DIR}/ready" made)\n'
            'spvlto_add_pipelines(out MANIFESTS "${CMAKE_BINARY_DIR}/made/pipelines.json")\n'
        )
        module = self.project / "b/out/forest/frag.spv"
        self.tool("ninja", "-C", "b")
        module.unlink()
        self.tool("ninja", "-C", "b")
        self.assertTrue(module.exists())

    def test_another_program_can_stand_in(self):
        self.configure(
            f'set(SPVLTO_EXECUTABLE "{harness.SPVLTO}")\nfind_package(spvlto REQUIRED)\n'
            "spvlto_add_pipelines(shaders MANIFESTS shaders/pipelines.json)\n"
        )
        self.assertIn(f"{harness.SPVLTO} -q", self.tool("ninja", "-C", "b", "-t", "commands"))

    def test_mistakes_are_named(self):
        found = "find_package(spvlto REQUIRED)\n"
        mistakes = {
            "find_package(spvlto 99 REQUIRED)": 'requested version "99"',
            found + "spvlto_add_pipelines(shaders)": "shaders needs MANIFESTS",
            found + "spvlto_add_pipelines(shaders PIPELINE a.spv b.spv)": "a.spv needs MODULES",
            found + "spvlto_add_pipelines(shaders PIPELINE a MODULES)": "a needs MODULES",
            found + "set(CMAKE_VERSION 3.20.6)\nset(CMAKE_GENERATOR Xcode)\n"
            "spvlto_add_pipelines(shaders MANIFESTS a.json)": "Xcode needs CMake 3.21",
            found + "spvlto_add_pipelines(shaders a.json)": "unknown arguments: a.json",
            found + "spvlto_add_pipelines(shaders EMIT_C MANIFESTS a.json)": "EMIT_C needs",
        }
        for text, message in mistakes.items():
            with self.subTest(text), self.assertRaisesRegex(AssertionError, message):
                self.configure(text)
