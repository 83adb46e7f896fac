"""Runs one pass on each PASS/NAME.spvasm, and compares the IR with the text at the file's end.

    ; What the test shows.
    %sum = OpFAdd %float %f1 %f1
    OpStore %out %sum
    OpReturn

    ; ---- expected
    ; function @main
    ; b0:
    ;     Store @out, 2.0
    ;     Return

The code goes on from preamble.spvasm, and the last OpFunctionEnd is implied. Declarations and
decorations may stand anywhere. The expected text is `unchanged` where the pass must do nothing, and
leaves out the preamble's declarations. PASS is a row of the table in run_pass.c.

`UPDATE=1 make test TESTS=one_pass` rewrites the expected text. Read it before you commit it.
"""

import os
import re
from pathlib import Path

import harness

HERE = Path(__file__).resolve().parent
RUN_PASS = harness.SPVLTO.with_name("run-pass")
PREAMBLE = (HERE / "preamble.spvasm").read_text()
SEPARATOR = "; ---- expected\n"
GLOBAL_VARIABLE = r"OpVariable \S+ (?!Function)"

# The sections of a module, in SPIR-V's order. A line belongs to the first that matches it.
SECTIONS = (
    "OpCapability",
    "OpExtension",
    "OpExtInstImport",
    "OpMemoryModel",
    "OpEntryPoint",
    "OpExecutionMode",
    "OpName",
    "Op(Member)?Decorate",
    f"OpType|Op(Spec)?Constant|OpUndef|{GLOBAL_VARIABLE}",
    "",
)


def section_of(line):
    return next(i for i, pattern in enumerate(SECTIONS) if re.search(pattern, line))


def ids_defined_by(pattern, text):
    return re.findall(rf"%(\w+) = (?:{pattern})", text)


def whole_module(code):
    """Adds the preamble, the entry point's interface, and the names that the printer shows."""
    preamble = PREAMBLE
    if "OpEntryPoint" in code:
        preamble = re.sub("Op(EntryPoint|ExecutionMode).*", "", preamble)
    if "OpMemoryModel" in code:
        preamble = re.sub("OpMemoryModel.*", "", preamble)
    text = re.sub(";.*", "", f"{preamble}{code}OpFunctionEnd\n")
    interface = "".join(f" %{name}" for name in ids_defined_by(GLOBAL_VARIABLE, text))
    text = re.sub("(OpEntryPoint.*)", rf"\1{interface}", text)
    named = ids_defined_by(f"OpFunction |OpTypeStruct|OpSpecConstant|{GLOBAL_VARIABLE}", text)
    names = [f'OpName %{name} "{name}"' for name in named]
    return "\n".join(sorted(text.splitlines() + names, key=section_of))


def as_comment(printed):
    common = "|".join(ids_defined_by("Op", PREAMBLE))
    lines = re.sub(f"(?m)^@({common}) = .*\n", "", printed).strip().splitlines()
    return "".join(f"; {line}".rstrip() + "\n" for line in lines)


class OnePass(harness.TestCase):
    maxDiff = None

    def check(self, path):
        code, _, expected = path.read_text().partition(SEPARATOR)
        before = harness.assemble(whole_module(code), self.folder / "before.spv")
        after = self.folder / "after.spv"
        harness.validate(before)
        actual = as_comment(harness.tool(RUN_PASS, path.parent.name, before, after))
        harness.validate(after)
        if os.environ.get("UPDATE"):
            path.write_text(f"{code.rstrip()}\n\n{SEPARATOR}{actual}")
        else:
            self.assertEqual(expected, actual, path)

    def test_every_pass_has_a_test(self):
        header = (harness.ROOT / "src/passes/passes.h").read_text()
        declared = set(re.findall(r"(?m)^pass_function (\w+);", header))
        self.assertIn("simplify", declared)
        self.assertEqual(declared - {path.parent.name for path in FILES}, set())


FILES = sorted(HERE.glob("*/*.spvasm"))
for file in FILES:
    setattr(OnePass, f"test_{file.parent.name}_{file.stem}", lambda self, f=file: self.check(f))
