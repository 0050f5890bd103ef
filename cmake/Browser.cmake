# What changes in a build with Emscripten, which makes the command into one WebAssembly program for host/web.
set(SYMSHAPE_PLATFORM browser)
set(CMAKE_POSITION_INDEPENDENT_CODE OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-Os -DNDEBUG")
add_compile_options(-fwasm-exceptions)
add_link_options(-fwasm-exceptions)
# Clang 20 and later refuse the way in which fmt 9 checks its formats as they are compiled.
add_compile_definitions(FMT_CONSTEVAL=)

# In place of the SDK's: the pack is linked into the program, and its descriptor has a name of its own.
function(symshape_add_pack target)
  add_library(${target} STATIC ${ARGN})
  target_link_libraries(${target} PRIVATE symshape::sdk)
  target_compile_definitions(${target} PRIVATE SYMSHAPE_PACK_SYMBOL=symshape_${target}_pack)
  set_property(GLOBAL APPEND PROPERTY SYMSHAPE_LINKED_PACKS ${target})
endfunction()
