"""Compiles GLSL with glslang.

glslang takes far longer to build its tables of builtins than to compile a small shader, and the
program compiles only one pipeline per run. So its shared library is used where there is one.
"""

import ctypes
import functools
import shutil
import subprocess
from contextlib import ExitStack
from ctypes import c_bool, c_char_p, c_int, c_size_t, c_void_p
from pathlib import Path

PROGRAM = "glslangValidator"

# From glslang_c_shader_types.h
STAGES = {"vert": 0, "tesc": 1, "tese": 2, "geom": 3, "frag": 4, "comp": 5, "task": 12, "mesh": 13}
SOURCE_GLSL = CLIENT_VULKAN = TARGET_SPIRV = NO_PROFILE = 1
SPIRV_AND_VULKAN_RULES = 1 << 3 | 1 << 4
DEBUG_INFO = 1 << 10
SPIRV_MINOR_OF_VULKAN_MINOR = (0, 3, 5, 6)


class CompileError(Exception):
    """A tool refused a generated shader."""


class Input(ctypes.Structure):
    """glslang_input_t"""

    _fields_ = (
        ("language", c_int),
        ("stage", c_int),
        ("client", c_int),
        ("client_version", c_int),
        ("target_language", c_int),
        ("target_language_version", c_int),
        ("code", c_char_p),
        ("default_version", c_int),
        ("default_profile", c_int),
        ("force_default_version_and_profile", c_int),
        ("forward_compatible", c_int),
        ("messages", c_int),
        ("resource", c_void_p),
        ("unused", c_void_p * 8),
    )


class Options(ctypes.Structure):
    """glslang_spv_options_t"""

    _fields_ = (
        ("generate_debug_info", c_bool),
        ("strip_debug_info", c_bool),
        ("disable_optimizer", c_bool),
        ("optimize_size", c_bool),
        ("disassemble", c_bool),
        ("validate", c_bool),
        ("emit_nonsemantic_shader_debug_info", c_bool),
        ("unused", c_bool * 16),
    )


def compile_file(source: Path, module: Path, vulkan_minor: int, debug_flag: str | None) -> None:
    """Compiles a file whose extension names its stage."""
    if libraries := _libraries():
        module.write_bytes(_compile_in_process(*libraries, source, vulkan_minor, debug_flag))
        return
    flags = ["--target-env", f"vulkan1.{vulkan_minor}", *filter(None, [debug_flag])]
    run_tool(PROGRAM, *flags, "-o", str(module), str(source))


def run_tool(*command: str) -> None:
    result = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if result.returncode:
        raise CompileError(f"{command[0]}: {result.stdout}{result.stderr}".strip())


@functools.cache
def _libraries() -> tuple[ctypes.CDLL, ctypes.CDLL] | None:
    """The compiler and its default limits, if they are installed beside the program."""
    folder = Path(shutil.which(PROGRAM) or PROGRAM).resolve().parent.parent / "lib"
    try:
        glslang = ctypes.CDLL(str(folder / "libglslang.so"))
        limits = ctypes.CDLL(str(folder / "libglslang-default-resource-limits.so"))
        limits.glslang_default_resource.restype = c_void_p
        glslang.glslang_shader_create.restype = c_void_p
        glslang.glslang_program_create.restype = c_void_p
        glslang.glslang_shader_get_info_log.restype = c_char_p
        glslang.glslang_program_get_info_log.restype = c_char_p
        glslang.glslang_program_SPIRV_get_size.restype = c_size_t
        glslang.glslang_program_SPIRV_get_ptr.restype = c_void_p
    except (OSError, AttributeError):
        return None
    glslang.glslang_initialize_process()
    return glslang, limits


def _compile_in_process(
    glslang: ctypes.CDLL, limits: ctypes.CDLL, source: Path, minor: int, debug_flag: str | None
) -> bytes:
    stage, code = STAGES[source.suffix[1:]], source.read_bytes()
    messages = SPIRV_AND_VULKAN_RULES | (DEBUG_INFO if debug_flag else 0)
    request = Input(
        language=SOURCE_GLSL,
        stage=stage,
        client=CLIENT_VULKAN,
        client_version=1 << 22 | minor << 12,
        target_language=TARGET_SPIRV,
        target_language_version=1 << 16 | SPIRV_MINOR_OF_VULKAN_MINOR[minor] << 8,
        code=code,
        default_version=100,
        default_profile=NO_PROFILE,
        messages=messages,
        resource=limits.glslang_default_resource(),
    )
    options = Options(
        generate_debug_info=debug_flag is not None,
        disable_optimizer=True,
        emit_nonsemantic_shader_debug_info=debug_flag == "-gV",
    )
    with ExitStack() as cleanup:
        shader = c_void_p(glslang.glslang_shader_create(ctypes.byref(request)))
        cleanup.callback(glslang.glslang_shader_delete, shader)
        steps = glslang.glslang_shader_preprocess, glslang.glslang_shader_parse
        if not all(step(shader, ctypes.byref(request)) for step in steps):
            log = glslang.glslang_shader_get_info_log(shader).decode()
            raise CompileError(f"{source.name}: {log.strip()}")

        program = c_void_p(glslang.glslang_program_create())
        cleanup.callback(glslang.glslang_program_delete, program)
        glslang.glslang_program_add_shader(program, shader)
        if not glslang.glslang_program_link(program, messages):
            log = glslang.glslang_program_get_info_log(program).decode()
            raise CompileError(f"{source.name}: {log.strip()}")
        if debug_flag:
            glslang.glslang_program_set_source_file(program, stage, source.name.encode())
            glslang.glslang_program_add_source_text(program, stage, code, c_size_t(len(code)))
        glslang.glslang_program_SPIRV_generate_with_options(program, stage, ctypes.byref(options))
        size = 4 * glslang.glslang_program_SPIRV_get_size(program)
        return ctypes.string_at(glslang.glslang_program_SPIRV_get_ptr(program), size)
