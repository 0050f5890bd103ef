find_package(Boost 1.74 REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/core/tests/")
add_library(symshape_core STATIC ${sources})
target_include_directories(symshape_core PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(symshape_core PUBLIC symshape::sdk Boost::headers)

if(SYMSHAPE_TESTS)
  find_package(rapidcheck REQUIRED)
  find_library(Z3_LIBRARY z3 REQUIRED)
  add_gtest(core_tests SOURCES tests/*.cpp LIBRARIES symshape_core rapidcheck ${Z3_LIBRARY})
endif()
