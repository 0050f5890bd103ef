# symshape_add_pack(<target> <source>...)
#
# Builds a pack: a loadable <target>.so that exports its descriptor and nothing else.
function(symshape_add_pack target)
  add_library(${target} MODULE ${ARGN})
  target_link_libraries(${target} PRIVATE symshape::sdk)
  set(export_list "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/pack.map")
  set_target_properties(${target} PROPERTIES
    PREFIX ""
    C_VISIBILITY_PRESET hidden
    CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON
    LINK_DEPENDS "${export_list}")
  target_link_options(${target} PRIVATE "LINKER:--version-script=${export_list}" "LINKER:--as-needed")
endfunction()

# symshape_add_pack_test(<target> PACK <pack target> SOURCES <source>...)
#
# Builds a GoogleTest program on the test kit, which loads the built-in packs and then this one, and lists it in ctest.
function(symshape_add_pack_test target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "PACK" "SOURCES")
  set(pack_path "${CMAKE_CURRENT_BINARY_DIR}/${target}_pack_path.cpp")
  file(GENERATE OUTPUT "${pack_path}"
    CONTENT "extern \"C\" const char symshape_pack_under_test[] = R\"path($<TARGET_FILE:${arg_PACK}>)path\";\n")
  add_executable(${target} ${arg_SOURCES} "${pack_path}")
  add_dependencies(${target} ${arg_PACK})
  target_link_libraries(${target} PRIVATE symshape::testing GTest::gtest_main)
  # Optimising test bodies costs more build time than it saves in running them.
  target_compile_options(${target} PRIVATE -O0)
  include(GoogleTest)
  gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST PROPERTIES LABELS ${target})
endfunction()
