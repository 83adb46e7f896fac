"""The manual: its examples work, its links lead somewhere, its options are the program's, and it
stays short.

A page's fenced blocks run in order, in a copy of examples/ that also holds its compiled shaders and
uber.spv. Indent what is only a sketch. The fence says how a block is checked:

console        Each `$` line runs in a shell, and must print what follows it. It must fail if and
               only if `error:` is shown.
LANGUAGE PATH  The block is part of that file, which a command may have written. JSON must equal
               the file in value.
json           spvlto accepts it as a manifest. It stays as NAME.json, or else as pipelines.json.
"""

import json
import re
import unittest

import harness
from captures import fossilize
from integration import support

BLOCK = re.compile(r"^```(\w*) *(\S*)\n(.*?)^```$", re.M | re.S)
COMMAND = re.compile(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", re.M)
PAGES = [harness.ROOT / "README.md", *sorted(harness.ROOT.glob("docs/*.md"))]
MOST_WORDS = 18_000


def shows(shown, printed):
    """In what is shown, a line of three dots stands for any lines, and three dots for any text."""
    lines = (
        r"(?:.*\n)*" if line == "...\n" else ".*".join(map(re.escape, line.split("...")))
        for line in shown.splitlines(keepends=True)
    )
    return re.fullmatch("".join(lines), printed) is not None


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text().lower(), re.M)
    return [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]


class Matching(unittest.TestCase):
    def test_only_dots_match_loosely(self):
        self.assertTrue(shows("a\n...\nd: ...\n", "a\nb\nc\nd: e\n"))
        self.assertFalse(shows("a\n", "a\nb\n"))
        self.assertFalse(shows("a ...\n", "a b\nc\n"))
        self.assertFalse(shows("", "a\n"))


class Pages(unittest.TestCase):
    def test_the_manual_is_short(self):
        """Counts as `wc -w README.md docs/*.md` does."""
        self.assertLess(sum(len(page.read_text().split()) for page in PAGES), MOST_WORDS)

    def test_links_lead_to_files_and_headings(self):
        for page in (*PAGES, harness.ROOT / "CHANGELOG.md"):
            for path, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text()):
                target = page.parent / path if path else page
                self.assertTrue(target.exists(), f"{page.name} links to {path}")
                if anchor:
                    self.assertIn(anchor, anchors(target), f"{page.name} links to {path}")


class Options(unittest.TestCase):
    """command-line.md describes each option. The help has a line, which the man page repeats."""

    def setUp(self):
        self.help = re.findall(r"^  ([-@].*?)  +(.*)", harness.run("--help").stdout, re.M)
        self.assertIn("--report FILE", dict(self.help))

    def test_the_manual_has_the_options_of_the_help(self):
        page = (harness.ROOT / "docs/command-line.md").read_text()
        options = re.findall(r"^\| (`[-@].*?) \|", page, re.M)
        self.assertEqual([option.replace("`", "") for option in options], list(dict(self.help)))

    def test_the_man_page_has_the_lines_of_the_help(self):
        page = (harness.ROOT / "docs/spvlto.1").read_text().replace("\\-", "-")
        section = page.partition(".SH OPTIONS")[2].partition(".SH")[0]
        self.assertEqual(re.findall(r"^\.TP\n\.B (.*)\n(.*)", section, re.M), self.help)


class Manual(support.TestCase):
    def setUp(self):
        super().setUp()
        self.compile_shaders(self.project)
        rename = ("-e", "shade", "--source-entrypoint", "main")
        self.tool("glslangValidator", "-V", *rename, "-o", "uber.spv", "shaders/forest.frag")

    def run_commands(self, text):
        self.assertTrue(text.startswith("$ "))
        vulkan_headers = f"{support.DEPS}/include"
        env = support.environment(self.prefix) | {"CC": support.CC, "CPATH": vulkan_headers}
        for command, shown in COMMAND.findall(text):
            script = f'cc() {{ command $CC "$@"; }}; exec 2>&1; {command}'
            result = harness.execute("sh", "-c", script, cwd=self.project, env=env)
            report = f"$ {command}\n{result.stdout}"
            self.assertTrue(shows(shown, result.stdout), f"{report}\nThe page shows:\n{shown}")
            self.assertIn(result.returncode, (1, 2) if "error:" in shown else (0,), report)

    def assert_part_of_file(self, language, name, text):
        content = (self.project / name).read_text()
        if language == "json":
            self.assertEqual(json.loads(text), json.loads(content))
        else:
            self.assertIn(text, content)

    def run_manifest(self, document, text):
        name = f"{document.get('name', 'pipelines')}.json"
        (self.project / name).write_text(text)
        self.tool("spvlto", name, "-o", self.folder / "accepted")

    def check_page(self, page):
        """Takes the blocks in order, so that each may use what earlier ones made."""
        checked = 0
        for language, name, text in BLOCK.findall((harness.ROOT / "docs" / page).read_text()):
            document = json.loads(text) if language == "json" else {}
            if language == "console":
                self.run_commands(text)
            elif name:
                self.assert_part_of_file(language, name, text)
            elif "stages" in document or "pipelines" in document:
                self.run_manifest(document, text)
            else:
                self.fail(f"{page} has a block that nothing checks:\n{text}")
            checked += 1
        self.assertGreater(checked, 0)

    def test_manifest(self):
        (self.project / "game.1.foz").write_bytes(fossilize.RECORDED.read_bytes())
        self.check_page("manifest.md")

    def test_command_line(self):
        self.check_page("command-line.md")

    def test_spvlto_opt(self):
        self.check_page("spvlto-opt.md")

    def test_reports(self):
        self.check_page("reports.md")

    def test_build_integration(self):
        self.check_page("build-integration.md")

    def test_library(self):
        self.check_page("library.md")
