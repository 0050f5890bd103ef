# Packs for the suites beside this folder. They are kept out of the built-in packs' folder.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/packs)

symshape_add_pack(sample_pack sample_pack.cpp)
symshape_add_pack(faulty_rules faulty_rules.cpp)

add_custom_target(unloadable_packs)
foreach(fault NO_DESCRIPTOR MISSING_SYMBOL NEWER_ABI REFUSES CLASHES)
  string(TOLOWER ${fault} name)
  symshape_add_pack(pack_${name} unloadable_pack.c)
  target_compile_definitions(pack_${name} PRIVATE ${fault})
  add_dependencies(unloadable_packs pack_${name})
endforeach()

# What reads well for an int but is wrong for a size must not compile, and the error must say what to write.
function(add_compile_error_test name statement mend)
  add_test(NAME SizeMistake.${name}
           COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only -I${PROJECT_SOURCE_DIR}/sdk/include
                   "-DSTATEMENT=${statement}" ${CMAKE_CURRENT_SOURCE_DIR}/size_expression.cpp)
  set_tests_properties(SizeMistake.${name} PROPERTIES PASS_REGULAR_EXPRESSION "error: static[^\n]*write ${mend}")
endfunction()
add_compile_error_test(ComparisonAsBool "if (x[0] == 1) return" select)
add_compile_error_test(Division "x[0] = x[0] / 2" floor_div)
add_compile_error_test(DivisionInPlace "x[0] /= x[1]" floor_div)
add_compile_error_test(FloatFactor "x[0] = x[0] * 1.5" scale32)
