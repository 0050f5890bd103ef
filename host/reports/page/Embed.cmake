# embed_page(<target>): joins the page's sources into one string, kPageSource in "page_source.hpp".
function(embed_page target)
  set(folder ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  set(scripts elements.js evaluate.js verdict.js table.js plot.js map.js page.js)
  set(script "")
  foreach(name IN LISTS scripts)
    file(READ ${folder}/${name} text)
    string(APPEND script "${text}")
  endforeach()
  file(READ ${folder}/page.css style)
  file(READ ${folder}/page.html page)
  string(CONFIGURE "${page}" page @ONLY)
  file(CONFIGURE OUTPUT page/page_source.hpp @ONLY
       CONTENT "#pragma once\ninline constexpr const char* kPageSource = R\"page(@page@)page\";\n")

  list(TRANSFORM scripts PREPEND ${folder}/)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scripts} ${folder}/page.css ${folder}/page.html)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/page)
endfunction()
