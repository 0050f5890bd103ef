add_library(symshape_sdk INTERFACE)
add_library(symshape::sdk ALIAS symshape_sdk)
target_include_directories(symshape_sdk INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(symshape_sdk INTERFACE cxx_std_17)

include(cmake/SymshapePack.cmake)

if(SYMSHAPE_TESTS)
  include(cmake/SymshapeTestKit.cmake)
endif()
