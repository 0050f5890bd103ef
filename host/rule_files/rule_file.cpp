#include "host/rule_files/rule_file.hpp"

#include <algorithm>
#include <cctype>
#include <deque>
#include <map>
#include <memory>
#include <vector>

#include "core/base/text.hpp"
#include "host/rule_files/source.hpp"
#include "host/rule_files/test_lines.hpp"
#include "host/rule_files/written_rule.hpp"

namespace symshape::host::rule_files {
namespace {

// It is part of the format: a later one would change what stored files mean.
constexpr int64_t kOpsetOfAliases = 24;

// All that the pack's entries point to.
struct RuleFile {
  RuleFile(std::string_view bytes, const std::string& location) : source(bytes, location) {}

  Source source;
  symshape_pack descriptor{SYMSHAPE_ABI_VERSION, sizeof(symshape_pack), "rule file", nullptr};
  std::map<std::string_view, WrittenRule> rules;
  std::deque<core::RuleAlias> aliases;
  std::vector<std::shared_ptr<const void>> lenders;  // the owners of the rules that aliases borrow
};

class FileLoader {
 public:
  FileLoader(RuleFile& file, const core::RuleTable& table, bool is_built_in)
      : file_(file), table_(table), is_built_in_(is_built_in) {}

  std::vector<core::RuleEntry> entries() {
    std::vector<const Statement*> aliases;
    for (const Statement& statement : file_.source.statements()) {
      Cursor cursor(file_.source, statement);
      if (starts_test(cursor)) {
        if (!is_built_in_) parse_test(cursor);
        continue;
      }
      const std::string_view op = cursor.op_name();
      if (cursor.sees("=")) {
        aliases.push_back(&statement);
        continue;
      }
      const auto [rule, is_new] = file_.rules.try_emplace(op, file_.source, is_built_in_);
      rule->second.add(statement);
      if (is_new) claim(statement, {op, WrittenRule::run, &rule->second, nullptr, false});
    }
    for (const Statement* statement : aliases) add_alias(*statement);
    return std::move(entries_);
  }

 private:
  struct Claim {
    size_t entry;
    const Statement* statement;
  };

  void claim(const Statement& statement, const core::RuleEntry& entry) {
    const auto [found, is_new] = claims_.emplace(entry.op, Claim{entries_.size(), &statement});
    if (!is_new) {
      const auto [first, second] = std::minmax({found->second.statement, &statement});
      file_.source.fail(
          *second, second->begin,
          core::in_quotes(entry.op) + " has a rule on line " + std::to_string(first->line) + " already; remove one");
    }
    const core::RuleEntry* rival = table_.find(entry.op);
    if (rival != nullptr && !rival->replaces && rival->pack->is_built_in == is_built_in_) {
      file_.source.fail(
          statement, statement.begin,
          core::in_quotes(entry.op) + " already has a rule in " + core::pack_label(*rival->pack) + "; remove one");
    }
    entries_.push_back(entry);
  }

  void add_alias(const Statement& statement) {
    Cursor cursor(file_.source, statement);
    const std::string_view op = cursor.op_name();
    cursor.expect("=");
    const size_t offset = cursor.offset();
    const std::string_view target = cursor.op_name();
    const auto own = claims_.find(target);
    const core::RuleEntry* lent = own != claims_.end() ? &entries_[own->second.entry] : table_.find(target);
    if (lent == nullptr)
      cursor.fail_at(offset, "no rule is loaded for " + core::in_quotes(target) + nearest_op(target));
    if (lent->pack != nullptr && lent->pack->owner) file_.lenders.push_back(lent->pack->owner);

    core::RuleAlias alias{std::string(target), std::nullopt,
                          (lent->pack != nullptr ? *lent->pack->descriptor : file_.descriptor).abi_version};
    if (target.starts_with("ai.onnx.")) alias.version = kOpsetOfAliases;
    if (lent->alias != nullptr) alias = *lent->alias;
    if (cursor.accept("opset")) {
      const size_t number = cursor.offset();
      alias.version = cursor.number("the opset's number").integer;
      if (alias.version < 1) cursor.fail_at(number, "an opset is a whole number from 1");
    }
    cursor.expect_end("'opset' or the end of the line");
    claim(statement, {op, lent->rule, lent->data, nullptr, false, &file_.aliases.emplace_back(std::move(alias)),
                      lent->has_no_products});
  }

  [[nodiscard]] std::string nearest_op(std::string_view op) const {
    std::vector<std::string_view> known;
    for (const core::RuleEntry& entry : table_.entries()) known.push_back(entry.op);
    for (const core::RuleEntry& entry : entries_) known.push_back(entry.op);
    return nearest_or(op, known, "; 'symshape ops' lists those that are, and its pack or its own '=' must come first");
  }

  RuleFile& file_;
  const core::RuleTable& table_;
  bool is_built_in_;
  std::vector<core::RuleEntry> entries_;
  std::map<std::string_view, Claim> claims_;
};

bool is_loaded(const Source& source, const core::RuleTable& rules) {
  return std::ranges::any_of(rules.packs(), [&](const core::PackInfo& pack) {
    // Only a rule file has no function to register its rules.
    return pack.location == source.location() && pack.descriptor->register_rules == nullptr &&
           static_cast<const RuleFile*>(pack.owner.get())->source.text() == source.text();
  });
}

}  // namespace
}  // namespace symshape::host::rule_files

bool symshape::host::is_rule_file(std::string_view path) {
  const std::string_view end = path.substr(path.size() - std::min(path.size(), kRuleFileExtension.size()));
  return std::ranges::equal(end, kRuleFileExtension, [](unsigned char a, char b) { return std::tolower(a) == b; });
}

void symshape::host::add_rule_file(std::string_view bytes, const std::string& location, core::RuleTable& rules,
                                   bool is_built_in) {
  const auto file = std::make_shared<rule_files::RuleFile>(bytes, location);
  if (rule_files::is_loaded(file->source, rules)) return;
  std::string_view name = file->source.file_name();
  if (name.size() > kRuleFileExtension.size() && is_rule_file(name)) name.remove_suffix(kRuleFileExtension.size());
  rules.add_rules(
      {name.empty() ? file->descriptor.name : std::string(name), location, &file->descriptor, is_built_in, file},
      rule_files::FileLoader(*file, rules, is_built_in).entries());
}
