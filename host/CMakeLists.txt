file(GLOB sources CONFIGURE_DEPENDS readers/*.cpp readers/*/*.cpp rewrite/*.cpp rewrite/*/*.cpp engine/*.cpp reports/*.cpp
     rule_files/*.cpp scaffold/*.cpp platform/${SYMSHAPE_PLATFORM}/*.cpp)
add_library(symshape_host STATIC ${sources})
target_link_libraries(symshape_host PUBLIC symshape_core nlohmann_json::nlohmann_json PRIVATE Boost::headers ${CMAKE_DL_LIBS})
include(reports/page/Embed.cmake)
embed_page(symshape_host)

file(GLOB sources CONFIGURE_DEPENDS api/*.cpp)
add_library(symshape ${SYMSHAPE_LIBRARY_KIND} ${sources})
add_library(symshape::symshape ALIAS symshape)
target_include_directories(symshape PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(symshape PUBLIC symshape::sdk PRIVATE symshape_host symshape_checks)
target_compile_definitions(symshape PRIVATE SYMSHAPE_VERSION="${PROJECT_VERSION}")
target_link_options(symshape PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/api/exports.map")
set_target_properties(symshape PROPERTIES
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/api/exports.map)

# spdlog and fmt are compiled in: two more shared libraries would add to every start.
file(GLOB sources CONFIGURE_DEPENDS cli/*.cpp)
list(FILTER sources EXCLUDE REGEX "/main.cpp$")
add_library(symshape_command STATIC ${sources})
target_link_libraries(symshape_command PUBLIC symshape PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json
                      spdlog::spdlog_header_only fmt::fmt-header-only)
target_link_options(symshape_command INTERFACE $<$<PLATFORM_ID:Linux>:LINKER:--as-needed>)
add_executable(symshape_cli cli/main.cpp)
target_link_libraries(symshape_cli PRIVATE symshape_command)
set_target_properties(symshape_cli PROPERTIES OUTPUT_NAME symshape)

if(SYMSHAPE_TESTS)
  add_gtest(host_tests SOURCES tests/*.cpp LIBRARIES symshape_host)
  target_compile_definitions(host_tests PRIVATE BUILT_IN_PACKS="${PROJECT_BINARY_DIR}/${SYMSHAPE_PACK_DIR}")
  add_dependencies(host_tests symshape_packs)
  add_subdirectory(examples)
endif()
