# The guards that need only this build. tests/install/run has those that need Clang and abidiff.
add_library(abi_layout OBJECT layout.c)
target_link_libraries(abi_layout PRIVATE symshape::symshape)

add_test(NAME Abi.LibrariesExportOnlyWhatIsListed
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-exports ${PROJECT_BINARY_DIR}/lib)

# The examples as they would have been built at the release of version 1 must pass today's tests.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
foreach(source c_example.c cpp_example.cpp)
  cmake_path(GET source STEM example)
  symshape_add_pack(v1_${example} ${PROJECT_SOURCE_DIR}/sdk/examples/${source})
  target_include_directories(v1_${example} BEFORE PRIVATE v1)
  symshape_add_pack_test(v1_${example}_tests PACK v1_${example}
                         SOURCES ${PROJECT_SOURCE_DIR}/sdk/examples/${example}_test.cpp)
endforeach()

# The loader is not told where this pack's library is.
add_library(absent_library SHARED absent_library.c)
symshape_add_pack(needs_absent_library ../packs/unloadable_pack.c)
target_compile_definitions(needs_absent_library PRIVATE MISSING_SYMBOL)
target_link_libraries(needs_absent_library PRIVATE absent_library)
set_target_properties(needs_absent_library PROPERTIES SKIP_BUILD_RPATH ON)

add_gtest(misbehaving_pack_tests SOURCES *_test.cpp LIBRARIES symshape)
target_include_directories(misbehaving_pack_tests PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(misbehaving_pack_tests PRIVATE
  NEEDS_ABSENT_LIBRARY="$<TARGET_FILE:needs_absent_library>" TEST_PACKS="${PROJECT_BINARY_DIR}/tests/packs"
  BUILT_IN_PACKS="${PROJECT_BINARY_DIR}/${SYMSHAPE_PACK_DIR}")
add_dependencies(misbehaving_pack_tests needs_absent_library unloadable_packs symshape_packs)
