add_gtest(annotate_tests SOURCES *.cpp LIBRARIES symshape symshape_host)
target_include_directories(annotate_tests PRIVATE ${PROJECT_SOURCE_DIR})
add_dependencies(annotate_tests symshape_packs)
