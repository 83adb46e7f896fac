"""tools/dependencies.sh, with stand-ins for the package managers."""

import os

import harness

# Like the real one, it creates no environment in a folder that is in use, and installs into none
# that lacks conda-meta.
MICROMAMBA = """#!/bin/sh
case $1 in
create) [ ! -e "$DEPS" ] || exit 1 ;;
install) [ -d "$DEPS/conda-meta" ] || exit 1 ;;
esac
mkdir -p "$DEPS/conda-meta" && echo "$@" >"$DEPS/request"
"""
REFUSAL = "#!/bin/sh\nexit 1\n"


class Dependencies(harness.TestCase):
    def assert_fetches_from_conda_forge(self, deps):
        programs = self.folder / "bin"
        programs.mkdir()
        for name, script in {"micromamba": MICROMAMBA, "apt-get": REFUSAL, "sudo": REFUSAL}.items():
            (programs / name).write_text(script)
            (programs / name).chmod(0o755)
        environment = {
            "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}",
            "DEPS": str(deps),
            "SPIRV_HEADERS": str(self.folder / "absent"),
            "CC": "true",
            "PROBE_FLAGS": "",
        }
        harness.tool(harness.ROOT / "tools/dependencies.sh", "install", "build", env=environment)
        self.assertIn("-c conda-forge spirv-headers", (deps / "request").read_text())

    def test_a_new_folder(self):
        self.assert_fetches_from_conda_forge(self.folder / "deps")

    def test_a_folder_that_make_windows_has_used(self):
        (self.folder / "deps/jansson-source").mkdir(parents=True)
        self.assert_fetches_from_conda_forge(self.folder / "deps")
