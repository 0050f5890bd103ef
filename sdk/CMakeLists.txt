add_library(symshape_sdk INTERFACE)
add_library(symshape::sdk ALIAS symshape_sdk)
target_include_directories(symshape_sdk INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(symshape_sdk INTERFACE cxx_std_17)

# `symshape --include-dir` looks here, as in an installed tree.
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include SYMBOLIC)

include(cmake/SymshapePack.cmake)

# The part of the test kit that needs no GoogleTest and takes no signal. libsymshape tests rule files and Python's rules
# with it.
file(GLOB checks CONFIGURE_DEPENDS testing/*.cpp)
list(FILTER checks EXCLUDE REGEX "/(graph_case|malformed|mutator|test_engine)\\.cpp$")
add_library(symshape_checks STATIC EXCLUDE_FROM_ALL ${checks})
target_include_directories(symshape_checks PRIVATE ${PROJECT_SOURCE_DIR}/host/include)
target_link_libraries(symshape_checks PRIVATE symshape::sdk)

if(SYMSHAPE_TESTS)
  include(cmake/SymshapeTestKit.cmake)
endif()
