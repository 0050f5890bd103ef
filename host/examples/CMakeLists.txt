add_executable(check_request check_request.c)
target_link_libraries(check_request PRIVATE symshape::symshape)
add_test(NAME example.check_request COMMAND check_request)
set_tests_properties(example.check_request PROPERTIES PASS_REGULAR_EXPRESSION
  "^the output takes 36864 bytes, with sizes 2 48 8 12\nerror: image.2. = 30 does not fit: SpaceToDepth.*28 and 32[^\n]*\n.*image=2x3x28x48\n$")

add_executable(run_in_arena run_in_arena.cpp)
target_link_libraries(run_in_arena PRIVATE symshape::symshape)
add_test(NAME example.run_in_arena COMMAND run_in_arena WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(example.run_in_arena PROPERTIES PASS_REGULAR_EXPRESSION
  "^61440 bytes\nMaxPool #0 writes 12288 bytes at 49152\n.*Add #3 writes 12288 bytes at [0-9]+\n$")

# Point CMake at ONNX Runtime with -Donnxruntime_ROOT=PREFIX.
find_package(onnxruntime CONFIG QUIET)
if(NOT onnxruntime_FOUND)
  message(STATUS "ONNX Runtime was not found, so the example serve_onnxruntime is left out")
  return()
endif()
add_executable(serve_onnxruntime serve_onnxruntime.cpp)
target_link_libraries(serve_onnxruntime PRIVATE symshape::symshape onnxruntime::onnxruntime)
# conda-forge's package leaves out the folder that has the headers, and needs the libraries beside it.
get_target_property(headers onnxruntime::onnxruntime INTERFACE_INCLUDE_DIRECTORIES)
target_include_directories(serve_onnxruntime SYSTEM PRIVATE ${headers}/core/session)
target_link_directories(serve_onnxruntime PRIVATE $<TARGET_FILE_DIR:onnxruntime::onnxruntime>)
add_test(NAME example.serve_onnxruntime
         COMMAND serve_onnxruntime ${CMAKE_CURRENT_SOURCE_DIR}/pyramid.onnx 1x3x50x64 2x3x63x32)
set_tests_properties(example.serve_onnxruntime PROPERTIES PASS_REGULAR_EXPRESSION
  "error: image.2. = 50 does not fit: Add.*48 and 51.*\nallocated 12288 bytes for merged\nran\n$")
