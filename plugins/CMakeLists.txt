# Each FAMILY.cpp in a pack's folder defines `void symshape::PACK_FAMILY::add_rules(Registry&)`. The descriptor that
# calls them all is generated, so a new family is one new file. With a namespace each, they can be compiled as one.
function(add_builtin_pack pack)
  file(GLOB sources CONFIGURE_DEPENDS ${pack}/*.cpp)
  # tests/rules gives these rules malformed ops, which they count on a bad index to reject.
  set(calls "  registry.reject_bad_indices();\n")
  foreach(source IN LISTS sources)
    cmake_path(GET source STEM family)
    string(APPEND declarations "namespace ${pack}_${family} { void add_rules(Registry& registry); }\n")
    string(APPEND calls "  ${pack}_${family}::add_rules(registry);\n")
  endforeach()
  if(NOT sources)
    return()
  endif()
  configure_file(descriptor.cpp.in ${pack}_descriptor.cpp @ONLY)
  symshape_add_pack(${pack} ${sources} ${CMAKE_CURRENT_BINARY_DIR}/${pack}_descriptor.cpp)
  target_include_directories(${pack} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  set_target_properties(${pack} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${SYMSHAPE_PACK_DIR})
  add_dependencies(symshape_packs ${pack})

  file(GLOB tests CONFIGURE_DEPENDS ${pack}/tests/*.cpp)
  if(SYMSHAPE_TESTS AND tests)
    symshape_add_pack_test(${pack}_tests PACK ${pack} SOURCES ${tests})
  endif()
endfunction()

add_custom_target(symshape_packs)
foreach(pack unary binary multiary nullary rnn_loss control_flow legacy onnx stock)
  add_builtin_pack(${pack})
endforeach()

# The stock rule files lie beside the packs. Those in tests/ hold only test lines, for the rules of both kinds.
file(GLOB rule_files CONFIGURE_DEPENDS stock/*.rules)
install(FILES ${rule_files} DESTINATION ${SYMSHAPE_PACK_DIR})
foreach(rule_file IN LISTS rule_files)
  cmake_path(GET rule_file FILENAME name)
  configure_file(${rule_file} ${PROJECT_BINARY_DIR}/${SYMSHAPE_PACK_DIR}/${name} COPYONLY)
  if(SYMSHAPE_TESTS)
    # A built-in file's lines are parsed only when used, but a user's all at once.
    add_test(NAME Stock.Parses.${name} COMMAND symshape_cli ops --pack ${rule_file})
    add_test(NAME Stock.${name} COMMAND symshape_cli test ${CMAKE_CURRENT_SOURCE_DIR}/stock/tests/${name})
  endif()
endforeach()
