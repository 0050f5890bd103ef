# symshape.html: the command with its packs, as WebAssembly, inside one page.
find_package(Python REQUIRED COMPONENTS Interpreter)

set(pack_folder ${PROJECT_BINARY_DIR}/${SYMSHAPE_PACK_DIR})
get_property(packs GLOBAL PROPERTY SYMSHAPE_LINKED_PACKS)
foreach(pack IN LISTS packs)
  string(APPEND declarations "extern \"C\" const symshape_pack symshape_${pack}_pack;\n")
  string(APPEND rows "    {\"/${SYMSHAPE_PACK_DIR}/${pack}.so\", &symshape_${pack}_pack},\n")
  file(WRITE ${pack_folder}/${pack}.so "")
endforeach()
configure_file(../platform/browser/linked_packs.hpp.in linked_packs.hpp @ONLY)
target_include_directories(symshape_host PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

file(GLOB rule_files ${pack_folder}/*.rules)
set_property(TARGET symshape_cli APPEND PROPERTY LINK_DEPENDS ${rule_files})
target_link_libraries(symshape_cli PRIVATE ${packs} workerfs.js)
target_link_options(symshape_cli PRIVATE
  -sMODULARIZE -sEXPORT_NAME=createCommand -sENVIRONMENT=worker -sINVOKE_RUN=0 -sEXPORTED_RUNTIME_METHODS=callMain,FS
  -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB --embed-file=${pack_folder}@/${SYMSHAPE_PACK_DIR}
  # From -O2 the link runs Binaryen, and conda-forge's is too old for this Emscripten. The code is optimised already.
  -O1 -Wno-version-check
  # As large as on Linux. At the start of memory, it traps when it overflows, and overwrites nothing.
  -sSTACK_SIZE=8MB -Wl,--stack-first)

file(GLOB sources CONFIGURE_DEPENDS *.css *.html *.js *.py ../reports/page/*)
add_custom_command(OUTPUT ${PROJECT_BINARY_DIR}/symshape.html
  COMMAND Python::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/bundle.py $<TARGET_FILE:symshape_cli> ${PROJECT_VERSION}
          ${PROJECT_BINARY_DIR}/symshape.html
  DEPENDS symshape_cli ${sources})
add_custom_target(symshape_page ALL DEPENDS ${PROJECT_BINARY_DIR}/symshape.html)
