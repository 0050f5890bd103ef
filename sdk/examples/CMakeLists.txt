cmake_minimum_required(VERSION 3.25)
project(symshape_examples LANGUAGES C CXX)

if(NOT TARGET symshape::testing)
  find_package(symshape 1 REQUIRED COMPONENTS testing)
endif()
enable_testing()

symshape_add_pack(c_example c_example.c)
symshape_add_pack_test(c_example_tests PACK c_example SOURCES c_example_test.cpp)

symshape_add_pack(cpp_example cpp_example.cpp)
symshape_add_pack_test(cpp_example_tests PACK cpp_example SOURCES cpp_example_test.cpp)
