# spvlto_add_pipelines(<target> MANIFESTS <file>... [DEPENDS <file or target>...]
#                      [OUTPUT_DIRECTORY <folder>] [OPTIONS <argument>...] [EMIT_C])
#
# See docs/build-integration.md. The modules need not exist yet, so nobody knows which files the
# step will write. Its output is a stamp, and a depfile gives its inputs.

cmake_policy(PUSH)
cmake_policy(VERSION 3.20...3.25)

# The names of a manifest's pipelines. spvlto itself reports a bad manifest, at build time.
function(_spvlto_pipeline_names result manifest)
  file(READ "${manifest}" json)
  get_filename_component(stem "${manifest}" NAME_WLE)
  string(JSON count ERROR_VARIABLE is_single LENGTH "${json}" pipelines)
  if(is_single)
    set(count 1)
  endif()

  set(names "")
  set(index 0)
  while(index LESS count)
    if(is_single)
      string(JSON name ERROR_VARIABLE is_unnamed GET "${json}" name)
    else()
      string(JSON name ERROR_VARIABLE is_unnamed GET "${json}" pipelines ${index} name)
    endif()
    if(is_unnamed)
      set(name "${stem}")
    endif()
    list(APPEND names "${name}")
    math(EXPR index "${index} + 1")
  endwhile()
  set(${result} "${names}" PARENT_SCOPE)
endfunction()

# Ninja must know which step writes a header, or it recompiles the includers one build too late.
function(_spvlto_headers result folder)
  set(headers "")
  foreach(manifest IN LISTS ARGN)
    if(NOT EXISTS "${manifest}")
      message(FATAL_ERROR "spvlto_add_pipelines: EMIT_C needs ${manifest} at configure time")
    endif()
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${manifest}")
    _spvlto_pipeline_names(names "${manifest}")
    foreach(name IN LISTS names)
      list(APPEND headers "${folder}/${name}/pipeline.h")
    endforeach()
  endforeach()
  list(REMOVE_DUPLICATES headers)
  set(${result} "${headers}" PARENT_SCOPE)
endfunction()

function(spvlto_add_pipelines target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "EMIT_C" "OUTPUT_DIRECTORY" "MANIFESTS;DEPENDS;OPTIONS")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "spvlto_add_pipelines: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  elseif(NOT DEFINED arg_MANIFESTS)
    message(FATAL_ERROR "spvlto_add_pipelines: ${target} needs MANIFESTS")
  endif()
  if(NOT DEFINED arg_OUTPUT_DIRECTORY)
    set(arg_OUTPUT_DIRECTORY "${target}")
  endif()
  get_filename_component(folder "${arg_OUTPUT_DIRECTORY}" ABSOLUTE
    BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
  set(base "${CMAKE_CURRENT_BINARY_DIR}/${target}")

  set(program "$<TARGET_FILE:spvlto::program>")
  if(SPVLTO_EXECUTABLE)
    set(program "${SPVLTO_EXECUTABLE}")
  endif()

  # Thousands of manifests would not fit on a command line.
  set(manifests "")
  set(arguments "")
  foreach(manifest IN LISTS arg_MANIFESTS)
    get_filename_component(manifest "${manifest}" ABSOLUTE)
    list(APPEND manifests "${manifest}")
    string(REPLACE "\"" "\\\"" manifest "${manifest}")
    string(APPEND arguments "\"${manifest}\"\n")
  endforeach()
  file(GENERATE OUTPUT "${base}.arguments" CONTENT "${arguments}")

  set(headers "")
  if(arg_EMIT_C)
    list(APPEND arg_OPTIONS --emit c)
    _spvlto_headers(headers "${folder}" ${manifests})
  endif()

  add_custom_command(
    OUTPUT "${base}.stamp"
    BYPRODUCTS ${headers}
    COMMAND "${program}" -q "@${base}.arguments" -o "${folder}"
            --stamp "${base}.stamp" --depfile "${base}.d" ${arg_OPTIONS}
    DEPENDS "${program}" "${base}.arguments" ${manifests} ${arg_DEPENDS}
    DEPFILE "${base}.d"
    COMMENT "Optimizing the pipelines of ${target}"
    VERBATIM)
  add_custom_target(${target} ALL DEPENDS "${base}.stamp")
  set_target_properties(${target} PROPERTIES
    SPVLTO_OUTPUT_DIRECTORY "${folder}" SPVLTO_STAMP "${base}.stamp")

  if(arg_EMIT_C)
    add_library(${target}_headers INTERFACE)
    target_include_directories(${target}_headers INTERFACE "${folder}")
    add_dependencies(${target}_headers ${target})
  endif()
endfunction()

cmake_policy(POP)
