# symshape::testing. It is installed as source, so that it is built with the user's own compiler and GoogleTest.
if(NOT TARGET symshape::testing)
  file(GLOB _symshape_kit CONFIGURE_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/../testing/*.cpp")
  add_library(symshape_testing STATIC EXCLUDE_FROM_ALL ${_symshape_kit})
  add_library(symshape::testing ALIAS symshape_testing)
  target_compile_features(symshape_testing PRIVATE cxx_std_20)
  target_link_libraries(symshape_testing PUBLIC symshape::symshape GTest::gtest)
endif()
