# What changes in a build with Emscripten, which makes the command into one WebAssembly program for host/web.
set(SYMSHAPE_PLATFORM browser)
set(SYMSHAPE_LIBRARY_KIND STATIC)
set(CMAKE_POSITION_INDEPENDENT_CODE OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-Os -DNDEBUG")
add_compile_options(-fwasm-exceptions)
add_link_options(-fwasm-exceptions)
add_compile_options(-include ${PROJECT_SOURCE_DIR}/host/platform/browser/prelude.hpp)
# Clang 20 and later refuse the way in which fmt 9 checks its formats as they are compiled.
add_compile_definitions(FMT_CONSTEVAL=)
