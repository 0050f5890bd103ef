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
