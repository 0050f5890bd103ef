find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

add_gtest(rule_file_tests SOURCES *_test.cpp LIBRARIES symshape nlohmann_json::nlohmann_json Threads::Threads)
target_include_directories(rule_file_tests PRIVATE ${PROJECT_SOURCE_DIR})
add_dependencies(rule_file_tests symshape_packs)
