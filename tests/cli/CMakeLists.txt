find_package(nlohmann_json REQUIRED)

add_gtest(cli_tests SOURCES *.cpp LIBRARIES symshape::sdk nlohmann_json::nlohmann_json)
target_include_directories(cli_tests PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(cli_tests PRIVATE
  SYMSHAPE_COMMAND="$<TARGET_FILE:symshape_cli>"
  SYMSHAPE_LIBRARY="$<TARGET_SONAME_FILE:symshape>"
  TEST_PACKS="$<TARGET_FILE_DIR:sample_pack>")
add_dependencies(cli_tests symshape_cli sample_pack unloadable_packs)
