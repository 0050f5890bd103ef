#include "host/scaffold/new_pack.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <vector>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "host/reports/shell_word.hpp"
#include "host/rule_files/rule_file.hpp"
#include "host/scaffold/starter.hpp"

namespace symshape::host {
namespace {

struct PackKind {
  std::string_view name;
  std::string_view extension;  // of its main file, if the user may name that
  Starter (*starter)(const PackPlan&);
};

const PackKind& pack_kind_named(std::string_view name) {
  static constexpr PackKind kKinds[] = {
      {"rules", kRuleFileExtension, rule_file_starter}, {"python", ".py", python_starter}, {"cpp", "", cpp_starter}};
  const auto* found = std::ranges::find(kKinds, name, &PackKind::name);
  if (found != std::end(kKinds)) return *found;
  throw core::Error(core::Fault::bad_argument,
                    "a pack's kind is 'rules', 'python' or 'cpp', not " + core::in_quotes(name));
}

PackPlan plan_pack(const std::string& title, const core::Analysis* analysis) {
  PackPlan plan{snake_case(title), "", "", analysis == nullptr ? std::vector<UnruledOp>() : unruled_ops(*analysis)};
  if (plan.name.empty()) plan.name = "pack";
  plan.sample_op = "sample." + plan.name + ".Twice";
  while (std::ranges::count(plan.ops, plan.sample_op, &UnruledOp::name) > 0) plan.sample_op += '_';
  return plan;
}

// Mode x fails on anything that is there already, a dangling link too.
void create_file(const std::filesystem::path& path, std::string_view text, std::vector<std::filesystem::path>& made) {
  if (std::FILE* file = std::fopen(path.c_str(), "wxe")) {
    made.push_back(path);
    const bool written = std::fwrite(text.data(), 1, text.size(), file) == text.size();
    if (std::fclose(file) == 0 && written) return;
  }
  throw std::filesystem::filesystem_error("", path, {errno, std::generic_category()});
}

}  // namespace

std::string as_argument(std::string_view file_name) {
  return (file_name.starts_with('-') ? "./" : "") + shell_word(core::printable(file_name));
}

std::string new_pack(const std::string& path, std::string_view kind_name, const core::Analysis* analysis) {
  const PackKind& kind = pack_kind_named(kind_name);
  const std::filesystem::path given = path;
  const bool names_file = !kind.extension.empty() && given.extension() == kind.extension;
  const std::filesystem::path folder = names_file ? given.parent_path() : given;
  std::vector<std::filesystem::path> made;
  try {
    if ((!names_file || !folder.empty()) && std::filesystem::create_directories(folder)) made.push_back(folder);
    PackPlan plan = plan_pack(names_file ? given.stem() : std::filesystem::canonical(folder).filename(), analysis);
    plan.file_name = names_file ? given.filename().native() : plan.name + std::string(kind.extension);
    const Starter starter = kind.starter(plan);
    for (const Starter::File& file : starter.files) create_file(folder / file.name, file.text, made);
    const auto written = [&](const Starter::File& file) { return core::printable((folder / file.name).native()); };
    return "Wrote " + comma_list(starter.files, written) + ". Fill in the rules and their tests. Then" +
           (folder.empty() ? "" : ", in that folder,") + " run:\n" + starter.next_steps;
  } catch (const std::filesystem::filesystem_error& error) {
    std::error_code ignored;
    for (; !made.empty(); made.pop_back()) std::filesystem::remove(made.back(), ignored);
    throw core::Error(core::Fault::io,
                      "cannot create " + core::in_quotes(error.path1().native()) + ": " + error.code().message());
  }
}

}  // namespace symshape::host
