# The toolchain of released builds, which run on any Linux with glibc 2.28. host/release puts its compilers on the PATH,
# and names the processor in SYMSHAPE_PROCESSOR.
if(NOT "$ENV{SYMSHAPE_PROCESSOR}" STREQUAL CMAKE_HOST_SYSTEM_PROCESSOR)
  set(CMAKE_SYSTEM_NAME Linux)
  set(CMAKE_SYSTEM_PROCESSOR $ENV{SYMSHAPE_PROCESSOR})
endif()
set(CMAKE_C_COMPILER $ENV{SYMSHAPE_PROCESSOR}-conda-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER $ENV{SYMSHAPE_PROCESSOR}-conda-linux-gnu-g++)

# The libstdc++ of such systems is too old for C++20. So each binary has a private copy of the parts that it uses. Only C
# passes between them, and to the packs that users build.
# glibc 2.28 has threads in a library of their own.
foreach(kind EXE SHARED MODULE)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT "-static-libstdc++ -lpthread -Wl,--exclude-libs,libstdc++.a,--gc-sections,--as-needed")
endforeach()
