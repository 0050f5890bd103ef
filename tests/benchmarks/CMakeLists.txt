add_executable(plan_benchmark plan_benchmark.cpp)
target_link_libraries(plan_benchmark PRIVATE symshape::symshape)

add_executable(model_benchmark model_benchmark.cpp)
target_link_libraries(model_benchmark PRIVATE symshape::symshape)
target_compile_definitions(model_benchmark PRIVATE WARM_UP_MODEL="${PROJECT_SOURCE_DIR}/host/examples/pyramid.onnx")

add_executable(arena_benchmark arena_benchmark.cpp)
target_link_libraries(arena_benchmark PRIVATE symshape::symshape)
