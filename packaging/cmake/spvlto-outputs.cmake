# Finds the files that spvlto writes for a target of spvlto_add_pipelines().
#
# Configuring includes this file for the pipelines' names. After each run of spvlto, the build runs
# it as a script, which adds the outputs to the depfile: a deleted output then repeats the run.
#
# Long lists grow in properties, because list(APPEND) copies the whole list each time.

cmake_policy(PUSH)
cmake_policy(VERSION 3.20...3.25)

# Appends a manifest's pipeline names to a global property. spvlto itself reports a bad manifest.
#
# string(JSON) parses the whole text for each query, so the names are found by a search. No other
# key "name" of a manifest has a string for its value.
function(_spvlto_append_names property manifest)
  file(READ "${manifest}" json)
  string(JSON count ERROR_VARIABLE is_single LENGTH "${json}" pipelines)
  if(is_single)
    set(count 1)
  endif()

  string(REGEX MATCHALL "\"name\"[ \t\r\n]*:[ \t\r\n]*\"([^\"\\\\]|\\\\.)*\"" members "${json}")
  foreach(member IN LISTS members)
    string(JSON name ERROR_VARIABLE is_bad GET "{${member}}" name)
    # A name with these would lead out of the output folder, and spvlto refuses it.
    if(NOT is_bad AND NOT name MATCHES "[/\\\\;]|^[. ]*$")
      set_property(GLOBAL APPEND PROPERTY ${property} "${name}")
    endif()
  endforeach()

  list(LENGTH members named_count)
  if(named_count LESS count)
    get_filename_component(stem "${manifest}" NAME_WLE)
    set_property(GLOBAL APPEND PROPERTY ${property} "${stem}")
  endif()
endfunction()

# Appends the files of a pipeline that has been written to the global property _spvlto_outputs.
function(_spvlto_append_outputs folder)
  file(READ "${folder}/pipeline.json" json)
  string(REGEX MATCHALL "\"module\": \"[^\"]*" files "${json}")
  list(TRANSFORM files REPLACE "^\"module\": \"" "")
  foreach(file IN LISTS files ITEMS pipeline.json ${HEADER})
    cmake_path(SET path NORMALIZE "${folder}/${file}")
    set_property(GLOBAL APPEND PROPERTY _spvlto_outputs "${path}")
  endforeach()
endfunction()

# Copies BASE.inputs.d, which spvlto wrote, to BASE.d, with the outputs as further prerequisites.
function(_spvlto_write_depfile)
  file(STRINGS "${BASE}.arguments" lines ENCODING UTF-8)
  foreach(line IN LISTS lines)
    string(REGEX REPLACE "^\"(.*)\"$" "\\1" manifest "${line}")
    _spvlto_append_names(_spvlto_names "${manifest}")
  endforeach()
  get_property(names GLOBAL PROPERTY _spvlto_names)
  foreach(name IN LISTS names)
    if(EXISTS "${FOLDER}/${name}/pipeline.json")
      _spvlto_append_outputs("${FOLDER}/${name}")
    endif()
  endforeach()

  get_property(outputs GLOBAL PROPERTY _spvlto_outputs)
  list(REMOVE_DUPLICATES outputs)
  # Ninja would misread these, and take the output for a missing one in every build.
  list(FILTER outputs EXCLUDE REGEX "[\"&'*<>?^`|]")
  list(TRANSFORM outputs REPLACE "([ #])" "\\\\\\1")
  list(TRANSFORM outputs REPLACE "\\$" "$$")
  list(TRANSFORM outputs PREPEND " \\\n  ")
  list(JOIN outputs "" prerequisites)

  # The first rule is all that CMake needs: it adds phony targets itself.
  file(READ "${BASE}.inputs.d" inputs)
  string(REGEX REPLACE "([^\\\\])\n.*" "\\1" rule "${inputs}")
  file(WRITE "${BASE}.d" "${rule}${prerequisites}\n")
endfunction()

if(CMAKE_SCRIPT_MODE_FILE STREQUAL CMAKE_CURRENT_LIST_FILE)
  _spvlto_write_depfile()
endif()

cmake_policy(POP)
