#!/usr/bin/env node
// Renders small scenes with three.js and writes every program its WebGLRenderer links as a Vulkan pipeline.
// Usage: three.mjs OUT_DIR (needs glslangValidator and spirv-val on PATH)

import * as T from 'three';
import { Line2 } from 'three/addons/lines/Line2.js';
import { LineGeometry } from 'three/addons/lines/LineGeometry.js';
import { LineMaterial } from 'three/addons/lines/LineMaterial.js';
import { Sky } from 'three/addons/objects/Sky.js';
import { Water } from 'three/addons/objects/Water.js';
import { recordingCanvas } from './lib/recorder.mjs';
import { outDirFromArguments, writePipelines } from './lib/vulkan.mjs';

const outDir = outDirFromArguments();
const programs = [];
let label;
const renderer = new T.WebGLRenderer({
  canvas: recordingCanvas((vertex, fragment) => {
    const type = /#define SHADER_TYPE (\w+)/.exec(vertex)[1].replace(/^Mesh|Material$/g, '').toLowerCase();
    programs.push({ name: `three-${label}-${type}`, vertex, fragment });
  }),
});
renderer.shadowMap.enabled = true;
const camera = new T.PerspectiveCamera();
camera.position.z = 5;

function texture(channel = 0) {
  return Object.assign(new T.DataTexture(new Uint8Array(16), 2, 2), { channel, needsUpdate: true });
}
const maps = (...names) => Object.fromEntries(names.map((name) => [name, texture()]));
const environment = new T.DataTexture(new Uint8Array(256 * 128 * 4), 256, 128);
Object.assign(environment, { mapping: T.EquirectangularReflectionMapping, needsUpdate: true });

function geometry({ tangents, colors, skinned, morphed }) {
  const box = new T.BoxGeometry();
  const add = (name, size) => box.setAttribute(name, new T.Float32BufferAttribute(24 * size, size));
  add('uv1', 2);
  if (tangents) add('tangent', 4);
  if (colors) add('color', 4);
  if (skinned) { add('skinIndex', 4); add('skinWeight', 4); }
  if (morphed) box.morphAttributes = { position: [box.attributes.position], normal: [box.attributes.normal] };
  return box;
}

function mesh(material, shape = {}) {
  material.vertexColors = Boolean(shape.colors);
  if (shape.skinned) {
    const skinned = new T.SkinnedMesh(geometry(shape), material);
    skinned.bind(new T.Skeleton([new T.Bone()]));
    return skinned;
  }
  if (shape.instanced) {
    const instanced = new T.InstancedMesh(geometry(shape), material, 4);
    instanced.setColorAt(0, new T.Color());
    return instanced;
  }
  return new T.Mesh(geometry(shape), material);
}

const caster = (light) => Object.assign(light, { castShadow: true });
const SETTINGS = {
  studio: () => ({ environment, toneMapping: T.NeutralToneMapping, lights: [new T.DirectionalLight()] }),
  outdoor: () => ({
    environment, fog: new T.Fog(0), toneMapping: T.ACESFilmicToneMapping,
    lights: [caster(new T.DirectionalLight()), new T.HemisphereLight()],
  }),
  indoor: () => ({
    fog: new T.FogExp2(0), toneMapping: T.AgXToneMapping,
    lights: [new T.AmbientLight(), caster(new T.PointLight()), caster(new T.SpotLight()), caster(new T.SpotLight())],
  }),
};

function render(name, object, setting, overrideMaterial = null) {
  label = name;
  const { lights, toneMapping, environment = null, fog = null } = SETTINGS[setting]();
  const scene = Object.assign(new T.Scene(), { environment, fog, overrideMaterial });
  scene.add(Object.assign(object, { castShadow: true, receiveShadow: true, frustumCulled: false }), ...lights);
  renderer.toneMapping = toneMapping;
  renderer.render(scene, camera);
}

const gltf = () => maps('map', 'normalMap', 'roughnessMap', 'metalnessMap', 'aoMap', 'emissiveMap');
const OBJECTS = {
  plain: () => mesh(new T.MeshStandardMaterial()),
  prop: () => mesh(new T.MeshStandardMaterial(gltf()), { tangents: true }),
  character: () => mesh(new T.MeshStandardMaterial(gltf()), { tangents: true, skinned: true, morphed: true }),
  foliage: () => mesh(new T.MeshStandardMaterial({ ...maps('map', 'normalMap'), alphaTest: 0.5, side: T.DoubleSide }),
    { instanced: true, colors: true }),
  terrain: () => mesh(new T.MeshStandardMaterial({ ...maps('map', 'displacementMap'), flatShading: true })),
  carpaint: () => mesh(new T.MeshPhysicalMaterial({ ...gltf(), ...maps('clearcoatNormalMap'), clearcoat: 1, iridescence: 1 })),
  glass: () => mesh(new T.MeshPhysicalMaterial({ ...maps('normalMap', 'thicknessMap'), transmission: 1, dispersion: 1 })),
  fabric: () => mesh(new T.MeshPhysicalMaterial({ ...gltf(), ...maps('sheenColorMap', 'anisotropyMap'), sheen: 1, anisotropy: 1 }),
    { tangents: true, skinned: true }),
  wall: () => mesh(new T.MeshLambertMaterial({ map: texture(), lightMap: texture(1), aoMap: texture(1) })),
  crate: () => mesh(new T.MeshPhongMaterial(maps('map', 'specularMap', 'bumpMap'))),
  cel: () => mesh(new T.MeshToonMaterial(maps('map', 'gradientMap')), { skinned: true }),
  unlit: () => mesh(new T.MeshBasicMaterial(maps('map')), { colors: true }),
  sculpt: () => mesh(new T.MeshMatcapMaterial(maps('matcap', 'normalMap'))),
};
for (const [name, make] of Object.entries(OBJECTS)) {
  for (const setting of Object.keys(SETTINGS)) render(`${name}-${setting}`, make(), setting);
}

// The depth and normal passes that post-processing effects draw with an override material.
for (const name of ['plain', 'character', 'foliage']) {
  render(`${name}-prepass`, OBJECTS[name](), 'studio', new T.MeshDepthMaterial({ depthPacking: T.RGBADepthPacking }));
  render(`${name}-prepass`, OBJECTS[name](), 'studio', new T.MeshNormalMaterial());
}

const wideLine = (options) => new Line2(new LineGeometry().setPositions([0, 0, 0, 1, 1, 1]), new LineMaterial(options));
const EXTRAS = {
  catcher: () => mesh(new T.ShadowMaterial()),
  particles: () => new T.Points(geometry({ colors: true }), new T.PointsMaterial({ ...maps('map'), vertexColors: true })),
  billboard: () => new T.Sprite(new T.SpriteMaterial(maps('map'))),
  dashes: () => new T.Line(geometry({}), new T.LineDashedMaterial()),
  wideline: () => wideLine({}),
  worldline: () => wideLine({ worldUnits: true, dashed: true }),
  sky: () => new Sky(),
  water: () => new Water(new T.PlaneGeometry(), { waterNormals: texture(), fog: true }),
};
for (const [name, make] of Object.entries(EXTRAS)) render(name, make(), 'outdoor');

writePipelines(outDir, programs);
