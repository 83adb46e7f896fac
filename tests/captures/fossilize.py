"""Writes Fossilize captures. Numbers are those of Vulkan and of Fossilize."""

import base64
import json
import struct
import zlib
from pathlib import Path

RECORDED = Path(__file__).with_name("cases.foz")  # eight pipelines of tests/cases
MODULE, RENDER_PASS, GRAPHICS, COMPUTE, RAY_TRACING = 4, 5, 6, 7, 9
GROUPS = {
    MODULE: "shaderModules",
    RENDER_PASS: "renderPasses",
    GRAPHICS: "graphicsPipelines",
    COMPUTE: "computePipelines",
    RAY_TRACING: "raytracingPipelines",
}
STAGE_BITS = {"vert": 1, "frag": 16, "comp": 32, "mesh": 128}
UNUSED = 0xFFFFFFFF


def handle(number):
    return f"{number:016x}"


def archive(*entries, version=6):
    return b"\x81FOSSILIZEDB\0\0\0" + bytes([version]) + b"".join(entries)


def raw_entry(tag, number, payload, deflate=False, size=None, checksum=0):
    stored = zlib.compress(payload) if deflate else payload
    size = len(payload) if size is None else size
    header = struct.pack("<4I", len(stored), 2 if deflate else 1, checksum, size)
    return f"{tag:024x}{handle(number)}".encode() + header + stored


def entry(tag, number, value, binary=b"", version=6):
    """Stored as it is and without a checksum, so that a fuzzer's changes reach the JSON."""
    text = json.dumps({"version": version, GROUPS[tag]: {handle(number): value}})
    return raw_entry(tag, number, text.encode() + binary)


def varint_module(number, varints, code_size):
    value = {"varintOffset": 0, "varintSize": len(varints), "codeSize": code_size}
    return entry(MODULE, number, value, b"\0" + varints)


def module(number, code):
    varints = bytearray()
    for (word,) in struct.iter_unpack("<I", code):
        rest = word
        while rest > 0x7F:
            varints.append(rest & 0x7F | 0x80)
            rest >>= 7
        varints.append(rest)
    return varint_module(number, bytes(varints), len(code))


def base64_module(number, code):
    value = {"codeSize": len(code), "code": base64.b64encode(code).decode()}
    return entry(MODULE, number, value, version=5)


def render_pass(number, *subpasses):
    lists = [{"colorAttachments": [{"attachment": at} for at in each]} for each in subpasses]
    return entry(RENDER_PASS, number, {"subpasses": lists})


def stage(kind, number, values=None, name="main"):
    """`values` holds bytes by SpecId."""
    result = {"stage": STAGE_BITS[kind], "module": handle(number), "name": name}
    if values:
        data, entries = b"", []
        for constant, raw in values.items():
            entries.append({"constantID": constant, "offset": len(data), "size": len(raw)})
            data += raw
        encoded = base64.b64encode(data).decode()
        info = {"dataSize": len(data), "data": encoded, "mapEntries": entries}
        result["specializationInfo"] = info
    return result


def blend_state(*masks, **members):
    attachments = [{"colorWriteMask": mask, "blendEnable": 0} for mask in masks]
    return {"logicOpEnable": 0, "attachments": attachments} | members


def rendering(*formats):
    return {"sType": 1000044002, "colorAttachmentFormats": formats}


def graphics(number, stages, dynamic=(), **members):
    """Draws filled triangles to one attachment. A member that is None is left out."""
    value = {
        "flags": 0,
        "renderPass": handle(0),
        "subpass": 0,
        "stages": stages,
        "inputAssemblyState": {"topology": 4},
        "rasterizationState": {"polygonMode": 0, "rasterizerDiscardEnable": 0},
        "multisampleState": {"alphaToCoverageEnable": 0},
        "colorBlendState": blend_state(15),
        "dynamicState": {"dynamicState": dynamic},
        "pNext": [rendering(37)],
    } | members
    return entry(GRAPHICS, number, {key: each for key, each in value.items() if each is not None})


def links(*libraries):
    return {"sType": 1000290000, "libraries": [handle(each) for each in libraries]}


def library(number, parts, stages=(), libraries=(), **members):
    chain = [rendering(37), {"sType": 1000320002, "flags": parts}, links(*libraries)]
    return graphics(number, stages, flags=0x800, pNext=chain, **members)


def linked(number, *libraries):
    return graphics(number, None, pNext=[links(*libraries)])


def compute(number, shader):
    return entry(COMPUTE, number, {"stage": shader})


def every_kind(vertex, fragment):
    """A capture with an entry of each kind."""
    values = {0: b"\1\0\0\0", 1: struct.pack("<f", 1.5)}
    return archive(
        module(1, vertex),
        base64_module(2, fragment),
        render_pass(3, [0, UNUSED]),
        library(4, 3, [stage("vert", 1)]),
        library(5, 12, [stage("frag", 2, values)], renderPass=handle(3)),
        linked(6, 4, 5),
        compute(7, stage("comp", 0)),
        raw_entry(RAY_TRACING, 8, b"{}", deflate=True),
    )
