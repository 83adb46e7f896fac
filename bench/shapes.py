"""Inputs that grow in one respect, for bench/scaling.py."""

import json
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

HEADER = """#version 450
layout(binding = 0) uniform Block { vec4 scale; int mode; } u;
"""
VERTEX = """invariant gl_Position;
layout(location = 0) in vec4 position;
layout(location = 0) out vec4 v;
void main() { gl_Position = position; v = position * u.scale; }"""


class Shape(NamedTuple):
    write: Callable[[Path, int], None]  # puts the modules and manifests for a size in a folder
    size: int
    flags: tuple[str, ...] = ()


def each(count: int, template: str) -> str:
    """Repeats the template, with `@` as the index and `#` as the one after it."""
    return "".join(
        template.replace("@", str(i)).replace("#", str(i + 1)) + "\n" for i in range(count)
    )


def compile_pipeline(folder: Path, vertex: str, fragment: str) -> None:
    for stage, source in (("vert", vertex), ("frag", fragment)):
        command = ["glslangValidator", "--quiet", "-V", "--stdin", "-S", stage]
        subprocess.run(
            [*command, "-o", folder / f"{stage}.spv"], input=HEADER + source, text=True, check=True
        )
    (folder / "pipeline.json").write_text(json.dumps({"stages": ["vert.spv", "frag.spv"]}))


def fragment_shader(body: str, declarations: str = "", inputs: str = "") -> str:
    return f"""{inputs or "layout(location = 0) in vec4 v;"}
layout(location = 0) out vec4 colour;
{declarations}
void main() {{ vec4 x = {"u.scale" if inputs else "v"};\n{body}\ncolour = x; }}"""


def code(body: Callable[[int], str], declarations: Callable[[int], str], size: int) -> Shape:
    def write(folder: Path, count: int) -> None:
        compile_pipeline(folder, VERTEX, fragment_shader(body(count), declarations(count)))

    return Shape(write, size)


def repeated(statement: str, declaration: str = "", size: int = 500) -> Shape:
    return code(lambda n: each(n, statement), lambda n: each(n, declaration), size)


def nested(opening: str) -> Shape:
    return code(lambda n: each(n, opening) + "}" * n, lambda _: "", 100)


def call_chain(body: str, size: int) -> Shape:
    first = "vec4 f0(vec4 x) { return x * v; }\n"
    link = f"vec4 f#(vec4 x) {{ {body} }}"
    return code(lambda n: f"x = f{n}(x);", lambda n: first + each(n, link), size)


def varyings(value: str, *flags: str) -> Shape:
    def write(folder: Path, count: int) -> None:
        vertex = f"""layout(location = 0) in vec4 position;
{each(count, "layout(location = @) out vec2 v@;")}
void main() {{ gl_Position = position;\n{each(count, f"v@ = {value};")} }}"""
        inputs = each(count, "layout(location = @) in vec2 v@;")
        fragment = fragment_shader(each(count, "x = x * (v@.x * 2.5) + v@.y;"), "", inputs)
        compile_pipeline(folder, vertex, fragment)

    return Shape(write, 100, flags)


def batch(per_manifest: int, *flags: str) -> Shape:
    """Every pipeline bakes another value into a fragment module of its own."""

    def write(folder: Path, count: int) -> None:
        constant = "layout(constant_id = 0) const float gain = 1.0;"
        compile_pipeline(folder, VERTEX, fragment_shader("x *= gain;", constant))
        (folder / "pipeline.json").unlink()
        for first in range(0, count, per_manifest):
            pipelines = []
            for i in range(first, min(first + per_manifest, count)):
                shutil.copy(folder / "frag.spv", folder / f"{i}.spv")
                stages = ["vert.spv", {"module": f"{i}.spv", "specialize": {"0": i}}]
                pipelines.append({"name": f"p{i}", "stages": stages})
            (folder / f"{first}.json").write_text(json.dumps({"pipelines": pipelines}, indent=1))

    return Shape(write, 500, flags)


def shared(as_alternatives: bool) -> Shape:
    """A vertex shader for every ten fragment shaders, in every combination or in plain pairs."""

    def write(folder: Path, count: int) -> None:
        constant = "layout(constant_id = 0) const float gain = 1.0;"
        vertex = constant + VERTEX.replace("u.scale", "u.scale * gain")
        compile_pipeline(folder, vertex, fragment_shader("x *= gain;", constant))
        vertices, fragments = (
            [{"module": module, "specialize": {"0": i}} for i in range(n)]
            for module, n in (("vert.spv", (count + 9) // 10), ("frag.spv", count))
        )
        pairs = [
            {"name": f"p{i}", "stages": [vertices[i // 10], fragment]}
            for i, fragment in enumerate(fragments)
        ]
        manifest = {"stages": [vertices, fragments]} if as_alternatives else {"pipelines": pairs}
        (folder / "pipeline.json").write_text(json.dumps(manifest))

    return Shape(write, 100)


ALL_IN_ONE = 1 << 30
SHAPES = {
    "instructions": repeated("x = x * v + @.5;", size=1000),
    "dead instructions": repeated("vec4 t@ = x * @.5;"),
    "ifs in sequence": repeated("if (x.x > @.5) x = sin(x); else x = cos(x);"),
    "small ifs": repeated("if (x.x > @.5) x = v + @.5;"),
    "constant ifs": repeated("{ bool on = true; if (on) x = sin(x); else x = cos(x); }"),
    "loops in sequence": repeated("for (int i = 0; i < u.mode; i++) x = sin(x);"),
    "unrolled loops": repeated("for (int i = 0; i < 2; i++) x[i] = sin(x.w);"),
    "early returns": repeated("if (x.x > @.5) { colour = x; return; } x = sin(x);"),
    "returns in a callee": code(
        lambda _: "x = f(x);",
        lambda n: (
            f"vec4 f(vec4 x) {{ {each(n, 'if (x.x > @.5) return x; x = sin(x);')} return x; }}"
        ),
        500,
    ),
    "breaks": code(
        lambda n: f"while (x.y > 0) {{ {each(n, 'if (x.x > @.5) break; x = sin(x);')} }}",
        lambda _: "",
        500,
    ),
    "switch cases": code(
        lambda n: f"switch (u.mode) {{ {each(n, 'case @: x = sin(x + @.5); break;')} }}",
        lambda _: "",
        500,
    ),
    "nested ifs": nested("if (x.x > @.5) { x = sin(x);"),
    "nested loops": nested("for (int i@ = 0; i@ < u.mode; i@++) { x = sin(x);"),
    "locals": repeated("vec4 t@ = x; if (x.x > @.5) t@ = sin(x); x += t@;"),
    "local arrays": repeated("vec4 t@[2]; t@[0] = x; t@[1] = sin(x); x = t@[0] * t@[1];"),
    "globals": repeated("g@ = sin(x); x += g@;", "vec4 g@;"),
    "calls": repeated("x = f@(x);", "vec4 f@(vec4 x) { if (x.x > @.5) return x; return sin(x); }"),
    "call depth": call_chain("return sin(f@(x));", 100),
    "call depth with branches": call_chain("if (x.x > 0) x = cos(x); return sin(f@(x));", 100),
    "varyings": varyings("sin(position.xy + @.5)"),
    "duplicate varyings": varyings("vec2(sin(position.x), @.5)"),
    "moved varyings": varyings("sin(position.xy + @.5)", "--move-code"),
    "pipelines in one manifest": batch(ALL_IN_ONE),
    "manifests": batch(1),
    "pipelines with a report": batch(ALL_IN_ONE, "--report", "report.json"),
    "pipelines with --dedupe": batch(ALL_IN_ONE, "--dedupe"),
    "pipelines with --max-variants": batch(ALL_IN_ONE, "--max-variants", "2"),
    "alternatives": shared(as_alternatives=True),
    "alternatives as plain pairs": shared(as_alternatives=False),
}
