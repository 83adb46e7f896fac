"""make install, uninstall and dist, on what is committed, outside the checkout."""

import os
import shutil

import harness
from integration import support


class FromSource(support.TestCase):
    def setUp(self):
        super().setUp()
        if not (harness.ROOT / ".git").exists():
            self.skipTest("this is no git checkout, so there is nothing to archive or clone")
        self.version = harness.run("--version").stdout.split()[1].rstrip(",")

    def make(self, source, *arguments):
        compiler = os.environ.get("CC", "cc")
        self.tool("make", f"CC={compiler}", "CFLAGS=-O0", *arguments, cwd=source)

    def install(self, source, *variables):
        """Installs from a tree whose dependencies were fetched into it, as `make demo` does."""
        (source / "build").mkdir()
        (source / "build/deps").symlink_to(support.DEPS)
        self.make(source, "install", *variables)

    def assert_stands_alone(self, source):
        shutil.rmtree(source)
        for path in self.prefix.rglob("*"):
            if path.is_file():
                self.assertFalse(
                    os.fsencode(source) in path.read_bytes(), f"{path} names the source"
                )

        modules = self.compile_sky()
        summary = self.tool(self.prefix / "bin/spvlto", *modules, "-o", "out")
        self.assertRegex(summary, r"1  fog +unread")
        harness.validate_pipeline(self.project / "out/sky")
        self.tool(self.prefix / "bin/spvlto-opt", "-O", modules[0], "-o", "alone.spv")
        harness.validate(self.project / "alone.spv")
        self.assertIn("--against", self.tool(self.prefix / "bin/spvlto-verify", "--help"))

        self.assertEqual(self.pkg_config("--modversion"), [self.version])
        self.tool("cc", "optimize.c", *self.pkg_config("--cflags", "--libs"), "-o", "optimize")
        self.assertEqual(self.tool("./optimize", *modules), support.SKY_SUMMARY)

    def test_the_archive_is_staged_moved_and_uninstalled(self):
        self.make(harness.ROOT, "dist", f"BUILD={self.folder}")
        self.tool("tar", "-xzf", f"spvlto-{self.version}.tar.gz", cwd=self.folder)
        source = self.folder / f"spvlto-{self.version}"
        stage = self.folder / "the stage"
        places = (f"DESTDIR={stage}", "PREFIX=/opt/Ann's tools")
        self.install(source, *places)
        self.prefix = shutil.copytree(
            stage / "opt/Ann's tools", self.folder / "moved", symlinks=True
        )

        self.make(source, "uninstall", *places)
        self.assertEqual([path for path in stage.rglob("*") if not path.is_dir()], [])
        self.assert_stands_alone(source)

    def test_a_clone_is_installed(self):
        source = self.folder / "clone"
        self.tool("git", "clone", "--depth=1", harness.ROOT.as_uri(), source)
        self.prefix = self.folder / "my tools"
        self.install(source, f"PREFIX={self.prefix}")
        self.assert_stands_alone(source)


class Installed(support.TestCase):
    def test_the_man_pages_are_there(self):
        for name in ("spvlto.1", "spvlto-opt.1"):
            installed = support.PREFIX / "share/man/man1" / name
            self.assertEqual(installed.read_bytes(), (harness.ROOT / "docs" / name).read_bytes())

    def test_the_schemas_are_there(self):
        for name in ("manifest.schema.json", "report.schema.json", "budget.schema.json"):
            installed = support.PREFIX / "share/spvlto" / name
            self.assertEqual(installed.read_bytes(), (harness.ROOT / "schemas" / name).read_bytes())
