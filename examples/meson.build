project('game')

spvlto = find_program('spvlto')
glslang = find_program('glslangValidator')

modules = []
foreach shader : ['sky.vert', 'sky.frag', 'forest.vert', 'forest.frag']
  modules += custom_target(shader, input: 'shaders' / shader, output: shader + '.spv',
    command: [glslang, '--quiet', '-V', '-o', '@OUTPUT@', '@INPUT@'])
endforeach

# A manifest's paths are relative to itself, so it goes beside the modules.
manifest = configure_file(input: 'shaders/pipelines.json', output: 'pipelines.json', copy: true)

custom_target('pipelines', input: manifest, depends: modules, build_by_default: true,
  output: 'pipelines.stamp', depfile: 'pipelines.d',
  command: [spvlto, '-q', '@INPUT@', '-o', '@OUTDIR@/pipelines',
            '--stamp', '@OUTPUT@', '--depfile', '@DEPFILE@'])
