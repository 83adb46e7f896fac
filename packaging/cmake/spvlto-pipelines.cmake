# spvlto_add_pipelines(<target> [MANIFESTS <file>...] [PIPELINE <name> MODULES <file>...]...
#                      [DEPENDS <file or target>...] [OUTPUT_DIRECTORY <folder>]
#                      [OPTIONS <argument>...] [EMIT_C])
#
# See docs/build-integration.md. The modules need not exist yet, so nobody knows which files the
# step will write. Its output is a stamp, and a depfile gives its inputs and its other outputs.
#
# Long lists grow in global properties, because list(APPEND) copies the whole list each time.

cmake_policy(PUSH)
cmake_policy(VERSION 3.20...3.25)

include("${CMAKE_CURRENT_LIST_DIR}/spvlto-outputs.cmake")

function(_spvlto_quote result text)
  string(REGEX REPLACE "([\"\\\\])" "\\\\\\1" text "${text}")
  set(${result} "\"${text}\"" PARENT_SCOPE)
endfunction()

# How spvlto is given a path. A depfile cannot hold every character, so where the build folder's own
# path has a doubtful one, as in /home/o'brien, the path starts from that folder.
function(_spvlto_path result path)
  if(CMAKE_CURRENT_BINARY_DIR MATCHES "[&'^`=%[]")
    file(RELATIVE_PATH path "${CMAKE_CURRENT_BINARY_DIR}" "${path}")
    if(NOT IS_ABSOLUTE "${path}")
      set(path "./${path}")
    endif()
  endif()
  set(${result} "${path}" PARENT_SCOPE)
endfunction()

# Records one PIPELINE in the target's properties. As with CMake's own sources, a relative module is
# in the source folder if it exists there, and otherwise in the binary folder.
function(_spvlto_record_pipeline target name)
  list(POP_FRONT ARGN keyword)
  if(NOT keyword STREQUAL "MODULES" OR ARGN STREQUAL "")
    message(FATAL_ERROR "spvlto_add_pipelines: PIPELINE ${name} needs MODULES after its name")
  endif()
  set(stages "")
  foreach(module IN LISTS ARGN)
    get_filename_component(path "${module}" ABSOLUTE)
    if(NOT EXISTS "${path}")
      get_filename_component(path "${module}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
    endif()
    set_property(GLOBAL APPEND PROPERTY _spvlto_${target}_modules "${path}")
    _spvlto_path(path "${path}")
    _spvlto_quote(stage "${path}")
    list(APPEND stages "${stage}")
  endforeach()
  list(JOIN stages ", " stages)
  _spvlto_quote(name "${name}")
  set_property(GLOBAL APPEND PROPERTY _spvlto_${target}_pipelines
    "  {\"name\": ${name}, \"stages\": [${stages}]}")
endfunction()

# Writes a manifest of the PIPELINE arguments, which cmake_parse_arguments() would run together.
function(_spvlto_write_manifest manifest target keywords)
  set(words "")
  set(in_pipeline FALSE)
  # The last item ends the last pipeline.
  foreach(word IN LISTS ARGN ITEMS PIPELINE)
    if(word IN_LIST keywords)
      if(in_pipeline)
        list(POP_FRONT words name)
        _spvlto_record_pipeline(${target} "${name}" ${words})
      endif()
      string(COMPARE EQUAL "${word}" PIPELINE in_pipeline)
      set(words "")
    elseif(in_pipeline)
      list(APPEND words "${word}")
    endif()
  endforeach()
  get_property(pipelines GLOBAL PROPERTY _spvlto_${target}_pipelines)
  list(JOIN pipelines ",\n" pipelines)
  # Unlike file(GENERATE), this writes at once. It too leaves an unchanged file alone.
  file(CONFIGURE OUTPUT "${manifest}" CONTENT "{\"pipelines\": [\n@pipelines@\n]}\n" @ONLY)
endfunction()

# Thousands of manifests would not fit on a command line.
function(_spvlto_write_arguments file target)
  foreach(manifest IN LISTS ARGN)
    _spvlto_path(path "${manifest}")
    set_property(GLOBAL APPEND_STRING PROPERTY _spvlto_${target}_arguments "\"${path}\"\n")
  endforeach()
  get_property(arguments GLOBAL PROPERTY _spvlto_${target}_arguments)
  file(GENERATE OUTPUT "${file}" CONTENT "${arguments}")
endfunction()

# The folder of each pipeline, as far as the manifests exist yet.
function(_spvlto_pipeline_folders result target folder)
  foreach(manifest IN LISTS ARGN)
    if(EXISTS "${manifest}")
      _spvlto_append_names(_spvlto_${target}_names "${manifest}")
    endif()
  endforeach()
  get_property(folders GLOBAL PROPERTY _spvlto_${target}_names)
  list(REMOVE_DUPLICATES folders)
  list(TRANSFORM folders PREPEND "${folder}/")
  set(${result} "${folders}" PARENT_SCOPE)
endfunction()

# Names files and not their folders, in which a user may keep other things.
function(_spvlto_clean_pipelines target)
  foreach(file vert.spv tesc.spv tese.spv geom.spv task.spv mesh.spv frag.spv comp.spv
      pipeline.json)
    list(TRANSFORM ARGN APPEND "/${file}" OUTPUT_VARIABLE files)
    set_property(TARGET ${target} APPEND PROPERTY ADDITIONAL_CLEAN_FILES ${files})
  endforeach()
endfunction()

function(spvlto_add_pipelines target)
  set(lists MANIFESTS PIPELINE DEPENDS OPTIONS)
  cmake_parse_arguments(PARSE_ARGV 1 arg "EMIT_C" "OUTPUT_DIRECTORY" "${lists}")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "spvlto_add_pipelines: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  elseif(NOT DEFINED arg_MANIFESTS AND NOT DEFINED arg_PIPELINE)
    message(FATAL_ERROR "spvlto_add_pipelines: ${target} needs MANIFESTS or a PIPELINE")
  elseif(CMAKE_GENERATOR MATCHES "Visual Studio|Xcode" AND CMAKE_VERSION VERSION_LESS 3.21)
    message(FATAL_ERROR "spvlto_add_pipelines: ${CMAKE_GENERATOR} needs CMake 3.21 for DEPFILE")
  endif()
  set(base "${CMAKE_CURRENT_BINARY_DIR}/${target}")
  set(folder "${base}")
  if(DEFINED arg_OUTPUT_DIRECTORY)
    get_filename_component(folder "${arg_OUTPUT_DIRECTORY}" ABSOLUTE
      BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
  endif()

  set(program "$<TARGET_FILE:spvlto::program>")
  if(SPVLTO_EXECUTABLE)
    set(program "${SPVLTO_EXECUTABLE}")
  endif()

  foreach(manifest IN LISTS arg_MANIFESTS)
    get_filename_component(manifest "${manifest}" ABSOLUTE)
    set_property(GLOBAL APPEND PROPERTY _spvlto_${target}_manifests "${manifest}")
    # A manifest that this build makes must not start another configuration.
    get_source_file_property(is_generated "${manifest}" GENERATED)
    if(EXISTS "${manifest}" AND (arg_EMIT_C OR NOT is_generated))
      set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${manifest}")
    elseif(arg_EMIT_C)
      message(FATAL_ERROR "spvlto_add_pipelines: EMIT_C needs ${manifest} at configure time")
    endif()
  endforeach()
  get_property(manifests GLOBAL PROPERTY _spvlto_${target}_manifests)
  if(DEFINED arg_PIPELINE)
    set(keywords EMIT_C OUTPUT_DIRECTORY ${lists})
    _spvlto_write_manifest("${base}.spvlto.json" ${target} "${keywords}" ${ARGN})
    list(APPEND manifests "${base}.spvlto.json")
  endif()
  get_property(modules GLOBAL PROPERTY _spvlto_${target}_modules)
  list(REMOVE_DUPLICATES modules)
  _spvlto_write_arguments("${base}.arguments" ${target} ${manifests})
  _spvlto_pipeline_folders(pipeline_folders ${target} "${folder}" ${manifests})

  # Ninja must know which step writes a header, or it recompiles the includers one build too late.
  # It then rebuilds a deleted header itself, and would take one in the depfile for a cycle.
  set(headers "")
  set(header_in_depfile "")
  if(arg_EMIT_C)
    list(APPEND arg_OPTIONS --emit c)
    list(TRANSFORM pipeline_folders APPEND /pipeline.h OUTPUT_VARIABLE headers)
    if(NOT CMAKE_GENERATOR MATCHES "Ninja")
      set(header_in_depfile pipeline.h)
    endif()
  endif()

  # The Makefile generators add each depfile to the earlier ones in this cache. A file that is no
  # longer an input or an output would then be missing for good, and repeat the run in every build.
  set(cache "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.dir/compiler_depend.internal")

  _spvlto_path(given_base "${base}")
  _spvlto_path(given_folder "${folder}")
  add_custom_command(
    OUTPUT "${base}.stamp"
    BYPRODUCTS ${headers}
    COMMAND "${program}" -q "@${given_base}.arguments" -o "${given_folder}"
            --stamp "${given_base}.stamp" --depfile "${given_base}.inputs.d" ${arg_OPTIONS}
    COMMAND "${CMAKE_COMMAND}" "-DBASE=${given_base}" "-DFOLDER=${given_folder}"
            "-DHEADER=${header_in_depfile}"
            -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/spvlto-outputs.cmake"
    COMMAND "${CMAKE_COMMAND}" -E rm -f "${cache}"
    DEPENDS "${program}" "${base}.arguments" ${manifests} ${modules} ${arg_DEPENDS}
    DEPFILE "${base}.d"
    COMMENT "Optimizing the pipelines of ${target}"
    VERBATIM)
  add_custom_target(${target} ALL DEPENDS "${base}.stamp")
  set_target_properties(${target} PROPERTIES
    SPVLTO_OUTPUT_DIRECTORY "${folder}" SPVLTO_STAMP "${base}.stamp")

  _spvlto_clean_pipelines(${target} ${pipeline_folders})
  # Shared modules are named by their content, so only their whole folder can be cleaned.
  if("--dedupe" IN_LIST arg_OPTIONS AND NOT DEFINED arg_OUTPUT_DIRECTORY
     AND NOT EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${target}/modules")
    set_property(TARGET ${target} APPEND PROPERTY ADDITIONAL_CLEAN_FILES "${folder}/modules")
  endif()

  if(arg_EMIT_C)
    add_library(${target}_headers INTERFACE)
    target_include_directories(${target}_headers INTERFACE "${folder}")
    add_dependencies(${target}_headers ${target})
  endif()
endfunction()

cmake_policy(POP)
