# foldjit_add_kernels(<name> <source>... [OPTIONS <option>...])
#
# Adds a static library of sources that `foldjit build` compiles. What links to it can include
# <stem>.h for each C source. A source is compiled again when a file that it includes changes.
function(foldjit_add_kernels name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" OPTIONS)
  if(NOT arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "foldjit_add_kernels(${name}) has no sources")
  endif()
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${name}.foldjit")
  get_property(has_many_configurations GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(has_many_configurations)
    string(APPEND folder "/$<CONFIG>")
  endif()

  set(includes "$<TARGET_PROPERTY:${name},INCLUDE_DIRECTORIES>")
  set(definitions "$<TARGET_PROPERTY:${name},COMPILE_DEFINITIONS>")
  set(options
    "$<$<CONFIG:Debug,RelWithDebInfo>:-g>"
    "$<$<NOT:$<STREQUAL:${includes},>>:-I$<JOIN:${includes},$<SEMICOLON>-I>>"
    "$<$<NOT:$<STREQUAL:${definitions},>>:-D$<JOIN:${definitions},$<SEMICOLON>-D>>"
    ${arg_OPTIONS})

  set(stems)
  set(products)
  foreach(source IN LISTS arg_UNPARSED_ARGUMENTS)
    get_filename_component(path "${source}" ABSOLUTE)
    get_filename_component(stem "${source}" NAME_WLE)
    if(stem IN_LIST stems)
      message(FATAL_ERROR "foldjit_add_kernels(${name}) has two sources named ${stem}")
    endif()
    list(APPEND stems "${stem}")
    set(outputs "${folder}/${stem}.o")
    set(header_option)
    if(NOT source MATCHES "[.]ll$")
      list(APPEND outputs "${folder}/${stem}.h")
      set(header_option --header "${folder}/${stem}.h")
    endif()
    add_custom_command(
      OUTPUT ${outputs}
      COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
      COMMAND foldjit::command build "${path}" -o "${folder}/${stem}.o" ${header_option}
              -MD -MF "${folder}/${stem}.d" ${options}
      DEPENDS "${path}" "$<TARGET_FILE:foldjit::command>"
      DEPFILE "${folder}/${stem}.d"
      COMMENT "Building the kernels of ${source}"
      COMMAND_EXPAND_LISTS VERBATIM)
    list(APPEND products ${outputs})
  endforeach()

  add_library("${name}" STATIC ${products})
  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  list(FILTER languages INCLUDE REGEX "^(C|CXX|Fortran)$")
  list(POP_FRONT languages language)
  set_target_properties("${name}" PROPERTIES LINKER_LANGUAGE "${language}")
  target_include_directories("${name}" INTERFACE "$<BUILD_INTERFACE:${folder}>")
  target_link_libraries("${name}" INTERFACE m)
endfunction()
