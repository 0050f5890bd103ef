# symshape_add_pack(<target> <source>...)
#
# Builds a pack: a loadable <target>.so that exports its descriptor and nothing else.
function(symshape_add_pack target)
  add_library(${target} MODULE ${ARGN})
  target_link_libraries(${target} PRIVATE symshape::sdk)
  set(export_list "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/pack.map")
  set_target_properties(${target} PROPERTIES
    PREFIX ""
    C_VISIBILITY_PRESET hidden
    CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON
    LINK_DEPENDS "${export_list}")
  target_link_options(${target} PRIVATE "LINKER:--version-script=${export_list}" "LINKER:--as-needed")
endfunction()
