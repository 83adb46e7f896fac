// Turns a linked WebGL 2 program into a Vulkan pipeline. Only declarations are rewritten:
//   varyings        get locations by name, in the order the vertex shader declares them;
//   loose uniforms  move into one std140 block that both stages declare identically;
//   samplers/blocks get one binding per name in set 0.
// Clip space and window origin keep the OpenGL conventions of the source.

import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';

const STAGES = ['vert', 'frag'];
const RENAMES = {
  gl_VertexID: 'gl_VertexIndex', gl_InstanceID: 'gl_InstanceIndex',
  // Plain identifiers in GLSL ES 3.00, keywords in Vulkan GLSL.
  sampler: 'sampler_', samplerShadow: 'samplerShadow_', buffer: 'buffer_', shared: 'shared_',
};
const STRUCT = /^struct\s+(\w+)\s*\{([^}]*)\}\s*;$/;
const BLOCK = /^(?:layout\s*\([^)]*\)\s*)?uniform\s+(\w+)\s*(\{[^]*)$/;
const VARIABLE = new RegExp(
  String.raw`^(layout\s*\([^)]*\)\s*)?((?:(?:flat|smooth|centroid|invariant)\s+)*)(in|out|uniform)\s+` +
  String.raw`((?:highp|mediump|lowp)\s+)?(\w+)\s*(\[[^\]]*\])?\s*([^{]*);$`);

function run(tool, args, options) {
  try {
    return execFileSync(tool, args, { encoding: 'utf8', stdio: 'pipe', maxBuffer: 1 << 26, ...options });
  } catch (error) {
    throw new Error(`${tool}: ${error.stdout || ''}${error.stderr || ''}`.trim() + `\n${error.code ?? ''}`);
  }
}

/** Preprocesses a stage and splits it into top-level declarations and function definitions. */
function topLevel(source, stage) {
  const text = run('glslangValidator', ['-E', '--stdin', '-S', stage], { input: source })
    .replace(/^\s*#.*$/gm, '')
    .replace(/\w+/g, (word) => (Object.hasOwn(RENAMES, word) ? RENAMES[word] : word))
    .replace(/\s*\n/g, '\n');
  const items = [];
  let start = 0, depth = 0, isFunction = false;
  for (const { 0: token, index } of text.matchAll(/[{};]/g)) {
    if (token === '{' && depth++ === 0) isFunction = text.slice(start, index).trimEnd().endsWith(')');
    if (token === '}') depth--;
    if (depth === 0 && (token === ';' || isFunction)) {
      items.push(text.slice(start, index + 1).trim());
      start = index + 1;
      isFunction = false;
    }
  }
  return items.filter((item) => item !== ';');
}

function locationCount(type, array) {
  const length = array ? Number(array.replace(/[[\]()\s]/g, '')) : 1;
  if (!Number.isInteger(length)) throw new Error(`array size is not a literal: ${array}`);
  return length * Number(/^mat(\d)/.exec(type)?.[1] ?? 1);
}

/** Returns the Vulkan GLSL of both stages. */
function toVulkan(sources) {
  const structs = new Map(), uniforms = new Map(), bindings = new Map(), varyings = new Map();
  const hoisted = new Set();
  const next = { attribute: 0, varying: 0, target: 0 };
  const allocate = (kind, count) => (next[kind] += count) - count;
  const binding = (name) => {
    if (!bindings.has(name)) bindings.set(name, bindings.size + 1);
    return `set = 0, binding = ${bindings.get(name)}`;
  };
  const hoist = (type) => {
    if (!structs.has(type)) return;
    STRUCT.exec(structs.get(type))[2].match(/\w+/g).forEach(hoist);
    hoisted.add(type);
  };

  function variable(stage, [, layout, qualifiers, storage, precision = '', type, typeArray], declarator) {
    const [, name, array = typeArray ?? ''] = /^\s*(\w+)\s*(\[.*\])?\s*$/.exec(declarator);
    const declaration = `${precision}${type} ${name}${array};`;
    if (storage === 'uniform') {
      if (/^[iu]?sampler/.test(type)) return `layout(${binding(name)}) uniform ${declaration}`;
      hoist(type);
      if (!uniforms.has(name)) uniforms.set(name, declaration);
      return '';
    }
    const count = locationCount(type, array);
    let location;
    if (stage === 'vert') {
      location = allocate(storage === 'in' ? 'attribute' : 'varying', count);
      if (storage === 'out') varyings.set(name, location);
    } else if (storage === 'out') {
      location = /location\s*=\s*(\d+)/.exec(layout ?? '')?.[1] ?? allocate('target', count);
    } else {
      location = varyings.get(name);
      // OpenGL lets a fragment shader declare an input that nothing feeds; Vulkan does not.
      if (location === undefined) return declaration;
    }
    return `layout(location = ${location}) ${qualifiers}${storage} ${declaration}`;
  }

  const bodies = STAGES.map((stage, i) => topLevel(sources[i], stage).flatMap((item) => {
    let match;
    if ((match = STRUCT.exec(item))) structs.set(match[1], item);
    if ((match = BLOCK.exec(item))) return `layout(std140, ${binding(match[1])}) uniform ${match[1]} ${match[2]}`;
    if ((match = VARIABLE.exec(item))) return match[7].split(',').map((each) => variable(stage, match, each));
    return item;
  }));

  const header = ['#version 450', ...[...hoisted].map((type) => structs.get(type))];
  if (uniforms.size > 0) {
    header.push('layout(std140, set = 0, binding = 0) uniform LooseUniforms {',
      ...[...uniforms.values()].map((member) => `    ${member}`), '};');
  }
  const keep = (item) => item && !hoisted.has(STRUCT.exec(item)?.[1]);
  return bodies.map((body) => `${[...header, ...body.filter(keep)].join('\n')}\n`);
}

/** Writes one folder per distinct program of [{name, vertex, fragment}]; any failure makes the exit status 1. */
export function writePipelines(outDir, programs) {
  const seen = new Set(), uses = new Map();
  let failed = 0;
  for (const { name: wanted, vertex, fragment } of programs) {
    uses.set(wanted, (uses.get(wanted) ?? 0) + 1);
    const name = uses.get(wanted) > 1 ? `${wanted}-${uses.get(wanted)}` : wanted;
    const cwd = path.join(outDir, name);
    try {
      fs.mkdirSync(cwd, { recursive: true });
      toVulkan([vertex, fragment]).forEach((glsl, i) => fs.writeFileSync(path.join(cwd, `shader.${STAGES[i]}`), glsl));
      // Compiling the stages together makes glslang check that their interfaces agree.
      run('glslangValidator', ['--target-env', 'vulkan1.3', '--quiet', 'shader.vert', 'shader.frag'], { cwd });
      const hash = createHash('sha256');
      for (const stage of STAGES) hash.update(fs.readFileSync(path.join(cwd, `${stage}.spv`)));
      const digest = hash.digest('hex');
      if (seen.has(digest)) {
        fs.rmSync(cwd, { recursive: true });
        continue;
      }
      for (const stage of STAGES) run('spirv-val', ['--target-env', 'vulkan1.3', `${stage}.spv`], { cwd });
      const stages = [
        { stage: 'vertex', module: 'vert.spv', entry: 'main' },
        { stage: 'fragment', module: 'frag.spv', entry: 'main' },
      ];
      fs.writeFileSync(path.join(cwd, 'pipeline.json'), `${JSON.stringify({ name, stages }, null, 2)}\n`);
      seen.add(digest);
    } catch (error) {
      console.error(`${name}: ${error.message}`);
      failed++;
    }
  }
  console.log(`${seen.size} pipelines written, ${programs.length - seen.size - failed} duplicates, ${failed} failed`);
  if (failed > 0 || seen.size === 0) process.exitCode = 1;
}

export function outDirFromArguments() {
  if (process.argv.length !== 3) {
    console.error(`usage: ${path.basename(process.argv[1])} OUT_DIR`);
    process.exit(2);
  }
  return process.argv[2];
}
