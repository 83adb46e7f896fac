#!/usr/bin/env node
// Renders small scenes with Babylon.js and writes every program its engine links as a Vulkan pipeline.
// Usage: babylon.mjs OUT_DIR (needs glslangValidator and spirv-val on PATH)

import * as B from '@babylonjs/core';
import { recordingCanvas } from './lib/recorder.mjs';
import { outDirFromArguments, writePipelines } from './lib/vulkan.mjs';

const outDir = outDirFromArguments();
B.Logger.LogLevels = B.Logger.ErrorLogLevel;
let linked = [];
const canvas = recordingCanvas((vertex, fragment) => linked.push({ vertex, fragment }));
// The browser globals that the engine reads without checking.
globalThis.navigator ??= {};
globalThis.WebGL2RenderingContext = canvas.getContext();
const engine = new B.Engine(canvas);
let scene;

function texture(properties = {}) {
  return Object.assign(B.RawTexture.CreateRGBATexture(new Uint8Array(16), 2, 2, scene), properties);
}
const maps = (...names) => Object.fromEntries(names.map((name) => [`${name}Texture`, texture()]));

function cubeMap() {
  const cube = new B.RawCubeTexture(scene, Array(6).fill(new Uint8Array(16)), 2);
  return Object.assign(cube, { sphericalPolynomial: new B.SphericalPolynomial() });
}

function mesh(material, { tangents, colors, skinned, morphed, instanced } = {}) {
  const box = Object.assign(B.CreateBox('box', {}, scene), { material, receiveShadows: true });
  const add = (kind, size) => box.setVerticesData(kind, new Float32Array(24 * size), false, size);
  add('uv2', 2);
  if (tangents) add('tangent', 4);
  if (colors) add('color', 4);
  if (skinned) {
    add('matricesIndices', 4);
    add('matricesWeights', 4);
    box.skeleton = new B.Skeleton('skeleton', 'skeleton', scene);
    new B.Bone('root', box.skeleton);
  }
  if (morphed) {
    box.morphTargetManager = new B.MorphTargetManager(scene);
    box.morphTargetManager.addTarget(B.MorphTarget.FromMesh(box, 'target', 0.5));
  }
  if (instanced) box.thinInstanceAdd(B.Matrix.Identity());
  return box;
}

function material(Type, properties, layers = {}) {
  const result = Object.assign(new Type('material', scene), properties);
  for (const [layer, values] of Object.entries(layers)) Object.assign(result[layer], values);
  return result;
}
const pbr = (properties, layers) => material(B.PBRMaterial, { metallic: 1, roughness: 1, ...properties }, layers);
const openPbr = (properties) => material(B.OpenPBRMaterial, properties);
const standard = (properties) => material(B.StandardMaterial, properties);
const gltf = () => maps('albedo', 'bump', 'metallic', 'ambient', 'emissive');
const on = (values) => ({ isEnabled: true, ...values });

const OBJECTS = {
  plain: () => mesh(pbr()),
  prop: () => mesh(pbr(gltf()), { tangents: true }),
  character: () => mesh(pbr(gltf()), { tangents: true, skinned: true, morphed: true }),
  foliage: () => mesh(pbr({
    albedoTexture: texture({ hasAlpha: true }), ...maps('bump'), backFaceCulling: false, twoSidedLighting: true,
    transparencyMode: B.Material.MATERIAL_ALPHATEST,
  }), { instanced: true, colors: true }),
  carpaint: () => mesh(pbr(gltf(), { clearCoat: on(maps('bump')), iridescence: on() })),
  glass: () => mesh(pbr(maps('bump'), { subSurface: { isRefractionEnabled: true, ...maps('thickness') } })),
  fabric: () => mesh(pbr(gltf(), { sheen: on({ texture: texture() }), anisotropy: on() }), { tangents: true, skinned: true }),
  lacquer: () => mesh(openPbr({ ...maps('baseColor', 'geometryNormal'), coatWeight: 1, fuzzWeight: 1, thinFilmWeight: 1 }),
    { tangents: true }),
  unlit: () => mesh(pbr({ ...maps('albedo'), unlit: true }), { colors: true }),
  wall: () => mesh(standard({ ...maps('diffuse'), lightmapTexture: texture({ coordinatesIndex: 1 }) })),
  crate: () => mesh(standard({ ...maps('diffuse', 'specular', 'bump'), useParallax: true }), { tangents: true }),
  chrome: () => mesh(standard({ reflectionTexture: cubeMap() }), { skinned: true }),
  sign: () => mesh(standard({ ...maps('emissive', 'opacity'), disableLighting: true })),
  ground: () => mesh(material(B.BackgroundMaterial, maps('diffuse'))),
};

const down = () => new B.Vector3(0, -1, 1);
const above = () => new B.Vector3(0, 5, -5);
const sun = () => new B.DirectionalLight('sun', down(), scene);
const SETTINGS = {
  studio() {
    scene.environmentTexture = cubeMap();
    scene.imageProcessingConfiguration.toneMappingEnabled = true;
    sun();
  },
  outdoor(object) {
    Object.assign(scene, { environmentTexture: cubeMap(), fogMode: B.Scene.FOGMODE_LINEAR });
    new B.HemisphericLight('sky', above(), scene);
    new B.CascadedShadowGenerator(64, sun()).addShadowCaster(object);
  },
  indoor(object) {
    scene.fogMode = B.Scene.FOGMODE_EXP2;
    new B.ShadowGenerator(64, new B.PointLight('bulb', above(), scene)).addShadowCaster(object);
    const spot = new B.ShadowGenerator(64, new B.SpotLight('spot', above(), down(), 1, 2, scene));
    spot.addShadowCaster(object).usePercentageCloserFiltering = true;
  },
};

// Passes that draw an object a second time for something other than its colour.
const PASSES = {
  zprepass(object) {
    SETTINGS.outdoor(object);
    object.material.needDepthPrePass = true;
  },
  buffers(object) {
    sun();
    scene.enableDepthRenderer();
    Object.assign(scene.enableGeometryBufferRenderer(), { enablePosition: true, enableVelocity: true });
    new B.GlowLayer('glow', scene);
    object.renderOutline = true;
  },
};

const programs = [];
async function render(name, setting, setUp) {
  scene = new B.Scene(engine);
  // Stand-ins for the lookup tables that the engine would decode from images or download.
  Object.assign(scene, maps('environmentBRDF', 'environmentFuzzBRDF', 'openPBREnvironmentBRDF'));
  B.OpenPBRMaterial._noiseTextures[scene.uniqueId] = texture();
  new B.FreeCamera('camera', new B.Vector3(0, 0, -5), scene);
  setUp(OBJECTS[name]());
  await scene.whenReadyAsync(true);
  for (let frame = 0; frame < 3; frame++) {
    scene.render();
    await scene.whenReadyAsync(true);
  }
  // Shader sources load asynchronously, so the order of linking is not fixed: sort.
  for (const program of linked.sort((a, b) => (a.vertex + a.fragment < b.vertex + b.fragment ? -1 : 1))) {
    const shader = /#define SHADER_NAME fragment:(\w+)/.exec(program.fragment)[1].toLowerCase();
    const suffix = /^#define DEPTHPREPASS/m.test(program.fragment) ? '-depth' : '';
    programs.push({ name: `babylon-${name}-${setting}-${shader}${suffix}`, ...program });
  }
  linked = [];
  scene.dispose();
}

for (const name of Object.keys(OBJECTS)) {
  for (const [setting, setUp] of Object.entries(SETTINGS)) await render(name, setting, setUp);
}
for (const name of ['prop', 'character', 'foliage', 'crate', 'lacquer']) {
  for (const [pass, setUp] of Object.entries(PASSES)) await render(name, pass, setUp);
}
engine.dispose();

writePipelines(outDir, programs);
