find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
nanobind_add_module(_native STABLE_ABI NB_SUPPRESS_WARNINGS ${sources})
target_include_directories(_native PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(_native PRIVATE symshape_command)
set_target_properties(_native PROPERTIES INSTALL_RPATH "$ORIGIN/lib")
install(TARGETS _native DESTINATION .)
# Our warnings are not for nanobind's own sources, whose target is named after the ABI.
get_directory_property(nanobind BUILDSYSTEM_TARGETS)
list(FILTER nanobind INCLUDE REGEX "^nanobind")
target_compile_options(${nanobind} PRIVATE -w)
