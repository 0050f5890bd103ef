# run.sh builds and runs these.
if(NOT SYMSHAPE_FUZZ)
  return()
endif()

add_executable(fuzz_seeds seeds.cpp)
target_include_directories(fuzz_seeds PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(fuzz_seeds PRIVATE symshape_host)
add_custom_target(fuzz_targets)
add_dependencies(fuzz_targets fuzz_seeds symshape_cli symshape_packs)

function(add_fuzz_target name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LIBRARIES")
  add_executable(fuzz_${name} ${arg_UNPARSED_ARGUMENTS})
  target_include_directories(fuzz_${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(fuzz_${name} PRIVATE ${arg_LIBRARIES})
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  # Packs take the sanitizers' runtime from the program that loads them.
  set_target_properties(fuzz_${name} PROPERTIES ENABLE_EXPORTS ON)
  add_dependencies(fuzz_targets fuzz_${name})
endfunction()

find_package(nlohmann_json REQUIRED)
add_library(fuzz_support STATIC support.cpp)
target_include_directories(fuzz_support PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(fuzz_support PUBLIC symshape PRIVATE nlohmann_json::nlohmann_json)

add_fuzz_target(onnx model.cpp protobuf_mutator.cpp LIBRARIES fuzz_support)
add_fuzz_target(paddle model.cpp LIBRARIES fuzz_support)
add_fuzz_target(pdmodel model.cpp protobuf_mutator.cpp LIBRARIES fuzz_support)
add_fuzz_target(annotate annotate.cpp protobuf_mutator.cpp LIBRARIES fuzz_support)
add_fuzz_target(options options.cpp LIBRARIES fuzz_support)
add_fuzz_target(formula formula.cpp LIBRARIES symshape_core)
add_fuzz_target(kit_text kit_text.cpp LIBRARIES symshape::testing)
