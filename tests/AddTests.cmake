include(GoogleTest)

# add_gtest(<target> SOURCES <glob>... LIBRARIES <library>...): a GoogleTest program whose tests ctest lists one by one.
function(add_gtest target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  file(GLOB sources CONFIGURE_DEPENDS ${arg_SOURCES})
  if(NOT sources)
    return()
  endif()
  add_executable(${target} ${sources})
  target_link_libraries(${target} PRIVATE ${arg_LIBRARIES} GTest::gtest_main)
  target_compile_definitions(${target} PRIVATE SYMSHAPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  # Optimising test bodies costs more build time than it saves in running them.
  target_compile_options(${target} PRIVATE -O0)
  gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST PROPERTIES LABELS ${target})
endfunction()
