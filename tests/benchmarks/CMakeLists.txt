add_executable(plan_benchmark plan_benchmark.cpp)
target_link_libraries(plan_benchmark PRIVATE symshape::symshape)
