cmake_minimum_required(VERSION 3.20)
project(game C)

find_package(spvlto 0.1 REQUIRED)
find_program(GLSLANG glslangValidator REQUIRED)

foreach(shader sky.vert sky.frag forest.vert forest.frag)
  set(source "${CMAKE_CURRENT_SOURCE_DIR}/shaders/${shader}")
  add_custom_command(OUTPUT ${shader}.spv DEPENDS "${source}" VERBATIM
    COMMAND "${GLSLANG}" --quiet -V -o ${shader}.spv "${source}")
  list(APPEND modules "${CMAKE_CURRENT_BINARY_DIR}/${shader}.spv")
endforeach()

# A manifest's paths are relative to itself, so it goes beside the modules.
configure_file(shaders/pipelines.json pipelines.json COPYONLY)
spvlto_add_pipelines(pipelines EMIT_C
  MANIFESTS "${CMAKE_CURRENT_BINARY_DIR}/pipelines.json"
  DEPENDS ${modules})

add_executable(embed embed.c)
target_link_libraries(embed PRIVATE pipelines_headers)

add_executable(optimize optimize.c)
target_link_libraries(optimize PRIVATE spvlto::static)
