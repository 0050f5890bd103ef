find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

# The sample pack is linked in, as a runtime that cannot load libraries would have it.
add_gtest(api_tests SOURCES *_test.cpp ../packs/sample_pack.cpp LIBRARIES symshape nlohmann_json::nlohmann_json Threads::Threads)
target_include_directories(api_tests PRIVATE ${PROJECT_SOURCE_DIR})
add_dependencies(api_tests symshape_packs)

add_executable(api_c_test plain_c_test.c)
target_link_libraries(api_c_test PRIVATE symshape)
target_compile_options(api_c_test PRIVATE -pedantic)
add_dependencies(api_c_test sample_pack)
add_test(NAME PlainC.InfersAndRunsAPlan COMMAND api_c_test $<TARGET_FILE:sample_pack>)

# It replaces operator new, which sanitizers need for themselves.
if(NOT SYMSHAPE_SANITIZE)
  add_gtest(allocation_tests SOURCES allocations.cpp ../packs/sample_pack.cpp LIBRARIES symshape)
  target_include_directories(allocation_tests PRIVATE ${PROJECT_SOURCE_DIR})
endif()
