cmake_minimum_required(VERSION 3.20)
project(game C)

find_package(spvlto 0.1 REQUIRED)
find_program(GLSLANG glslangValidator REQUIRED)

foreach(shader sky.vert sky.frag forest.vert forest.frag)
  set(source "${CMAKE_CURRENT_SOURCE_DIR}/shaders/${shader}")
  add_custom_command(OUTPUT ${shader}.spv DEPENDS "${source}" VERBATIM
    COMMAND "${GLSLANG}" --quiet -V -o ${shader}.spv "${source}")
endforeach()

spvlto_add_pipelines(pipelines EMIT_C
  PIPELINE sky MODULES sky.vert.spv sky.frag.spv
  PIPELINE forest MODULES forest.vert.spv forest.frag.spv)

add_executable(embed embed.c)
target_link_libraries(embed PRIVATE pipelines_headers)

add_executable(optimize optimize.c)
target_link_libraries(optimize PRIVATE spvlto::static)
