#include "host/platform/pack_library.hpp"

#include <dlfcn.h>

#define BOOST_DLL_USE_STD_FS
#include <boost/dll/runtime_symbol_info.hpp>
#include <boost/dll/shared_library.hpp>
#include <string>
#include <string_view>
#include <system_error>

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace symshape::host {

// The path is absolute, so the system's loader searches nowhere.
const symshape_pack& open_pack_library(const std::filesystem::path& file) {
  constexpr const char* kDescriptor = "symshape_pack_descriptor";
  boost::dll::shared_library library;
  try {
    library.load(file, boost::dll::load_mode::rtld_now | static_cast<boost::dll::load_mode::type>(RTLD_NODELETE));
  } catch (const std::system_error& error) {
    // Boost puts words of its own, and an error code that means nothing, around the loader's.
    constexpr std::string_view kOpening = "dlerror system message: ";
    const std::string_view text = error.what();
    const size_t start = text.find(kOpening) + kOpening.size();
    throw core::Error(core::Fault::bad_pack, core::printable(text.substr(start, text.rfind(')') - start)));
  }
  if (!library.has(kDescriptor)) {
    throw core::Error(core::Fault::bad_pack,
                      std::string("it is a library but not a pack, as it does not export ") + kDescriptor);
  }
  return library.get<const symshape_pack>(kDescriptor);
}

std::filesystem::path folder_of_library() {
  return std::filesystem::weakly_canonical(boost::dll::this_line_location().parent_path());
}

}  // namespace symshape::host
