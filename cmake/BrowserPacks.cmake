# In place of the SDK's function: the pack is linked into the program, and its descriptor has a name of its own.
function(symshape_add_pack target)
  add_library(${target} STATIC ${ARGN})
  target_link_libraries(${target} PRIVATE symshape::sdk)
  target_compile_definitions(${target} PRIVATE SYMSHAPE_PACK_SYMBOL=symshape_${target}_pack)
  set_property(GLOBAL APPEND PROPERTY SYMSHAPE_LINKED_PACKS ${target})
endfunction()
