# It uses the test kit's inner parts, and loads the built-in packs by itself.
symshape_add_pack_test(malformed_op_tests PACK faulty_rules SOURCES malformed_ops_test.cpp op_explorer.cpp spy_pack.cpp)
target_include_directories(malformed_op_tests PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(malformed_op_tests PRIVATE BUILT_IN_PACKS="${PROJECT_BINARY_DIR}/${SYMSHAPE_PACK_DIR}")
target_link_libraries(malformed_op_tests PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(malformed_op_tests symshape_packs)
