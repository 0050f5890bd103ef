# The installed tree and the .deb. Every path in the tree is relative, so it can be moved.
include(CMakePackageConfigHelpers)

set(package_dir lib/cmake/symshape)
set_target_properties(symshape_cli PROPERTIES INSTALL_RPATH "$ORIGIN/../lib")
set_target_properties(symshape_sdk PROPERTIES EXPORT_NAME sdk)

if(SKBUILD)
  # A wheel holds no links, so it has the library under its soname alone.
  set_property(TARGET symshape PROPERTY VERSION)
  set(links NAMELINK_SKIP)
else()
  configure_file(cmake/symshape.pc.in symshape.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/symshape.pc DESTINATION lib/pkgconfig)
endif()

install(TARGETS symshape_cli DESTINATION bin)
install(TARGETS symshape symshape_sdk EXPORT symshape LIBRARY DESTINATION lib ${links} INCLUDES DESTINATION include)
get_directory_property(packs DIRECTORY plugins BUILDSYSTEM_TARGETS)
list(FILTER packs EXCLUDE REGEX "_tests$|^symshape_packs$")
install(TARGETS ${packs} DESTINATION ${SYMSHAPE_PACK_DIR})
install(DIRECTORY sdk/include/ host/include/ DESTINATION include)
install(DIRECTORY sdk/cmake sdk/examples sdk/testing DESTINATION share/symshape)
install(DIRECTORY host/examples/ DESTINATION share/symshape/embedding PATTERN CMakeLists.txt EXCLUDE)
configure_file(cmake/InstallDocs.cmake.in InstallDocs.cmake @ONLY)
install(SCRIPT ${PROJECT_BINARY_DIR}/InstallDocs.cmake)

# find_package(symshape) works on the build tree too, so that `symshape new-pack` does.
set(sdk_dir ${PROJECT_SOURCE_DIR}/sdk)
configure_file(cmake/symshapeConfig.cmake.in ${package_dir}/symshapeConfig.cmake @ONLY)
export(EXPORT symshape NAMESPACE symshape:: FILE ${package_dir}/symshapeTargets.cmake)
write_basic_package_version_file(${package_dir}/symshapeConfigVersion.cmake COMPATIBILITY SameMajorVersion)

set(sdk_dir [[${CMAKE_CURRENT_LIST_DIR}/../../../share/symshape]])
configure_file(cmake/symshapeConfig.cmake.in to_install/symshapeConfig.cmake @ONLY)
install(EXPORT symshape NAMESPACE symshape:: FILE symshapeTargets.cmake DESTINATION ${package_dir})
install(FILES ${PROJECT_BINARY_DIR}/to_install/symshapeConfig.cmake
              ${PROJECT_BINARY_DIR}/${package_dir}/symshapeConfigVersion.cmake
        DESTINATION ${package_dir})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The symshape authors")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "The command, the embedding library, the op rules and the SDK for writing more.")
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, g++, libgtest-dev, make")
  include(CPack)
endif()
