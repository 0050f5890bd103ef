# The header-only libraries. A toolchain with a system root of its own must not see /usr/include, so
# it is given a folder that holds only these.
set(SYMSHAPE_HEADER_LIBRARIES "" CACHE PATH "A folder with boost, CLI, fmt, nlohmann, protozero and spdlog")

if(SYMSHAPE_HEADER_LIBRARIES)
  include_directories(SYSTEM ${SYMSHAPE_HEADER_LIBRARIES})
  foreach(name Boost::headers CLI11::CLI11 fmt::fmt-header-only nlohmann_json::nlohmann_json spdlog::spdlog_header_only)
    add_library(${name} INTERFACE IMPORTED)
  endforeach()
  target_compile_definitions(fmt::fmt-header-only INTERFACE FMT_HEADER_ONLY)
else()
  find_package(Boost 1.74 REQUIRED)
  find_package(CLI11 REQUIRED)
  find_package(nlohmann_json REQUIRED)
  find_package(spdlog REQUIRED)
endif()
