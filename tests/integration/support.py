"""What a user has: an installed spvlto, a copy of examples/ and a plain environment.

`make test` installs into the folder `prefix` beside SPVLTO. It also sets SPVLTO_DEPS, and the CC,
CXX and CFLAGS that the library was built with.
"""

import os
import shlex
import shutil

import harness

PREFIX = harness.SPVLTO.parent / "prefix"
DEPS = os.environ.get("SPVLTO_DEPS", harness.ROOT / "build/deps")
EXAMPLES = harness.ROOT / "examples"

# A program that links a sanitized library needs the sanitizers' runtime.
SANITIZERS = " ".join(
    flag for flag in os.environ.get("CFLAGS", "").split() if flag.startswith("-fsanitize")
)
CC = f"{os.environ.get('CC', 'cc')} {SANITIZERS}".strip()
CXX = f"{os.environ.get('CXX', 'c++')} {SANITIZERS}".strip()

# What examples/optimize.c prints for sky.vert and sky.frag.
SKY_SUMMARY = "vertex: 2 -> 1 locations\nfragment: 0 -> 0 locations\n"


def environment(prefix):
    """Leaves out what the make that runs the tests has exported."""
    inherited = ("HOME", "TMPDIR", "VULKAN_SDK", "ASAN_OPTIONS", "UBSAN_OPTIONS")
    return {name: os.environ[name] for name in inherited if name in os.environ} | {
        "PATH": f"{prefix}/bin{os.pathsep}{os.environ['PATH']}",
        "PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig",
        "CMAKE_PREFIX_PATH": str(prefix),
        "LC_ALL": "C",
    }


class TestCase(harness.TestCase):
    """Works in `self.project`, a copy of examples/ whose path has a space."""

    def setUp(self):
        super().setUp()
        self.prefix = PREFIX
        self.project = shutil.copytree(EXAMPLES, self.folder / "my game")

    def tool(self, *command, cwd=None, **variables):
        env = environment(self.prefix) | variables
        return harness.tool(*command, cwd=cwd or self.project, env=env)

    def compile_shader(self, name, folder=None):
        module = (folder or self.project) / f"{name}.spv"
        self.tool("glslangValidator", "-V", "-o", module, f"shaders/{name}")
        return module

    def compile_shaders(self, folder):
        """Fills the folder with the example's modules and manifest."""
        for name in ("sky.vert", "sky.frag", "forest.vert", "forest.frag"):
            self.compile_shader(name, folder)
        shutil.copy(self.project / "shaders/pipelines.json", folder)

    def compile_sky(self):
        return self.compile_shader("sky.vert"), self.compile_shader("sky.frag")

    def pkg_config(self, *options):
        return shlex.split(self.tool("pkg-config", *options, "spvlto"))
