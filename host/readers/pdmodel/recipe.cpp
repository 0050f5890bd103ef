#include "host/readers/pdmodel/recipe.hpp"

#include <algorithm>

namespace symshape::host::pdmodel {
namespace {

std::vector<std::string_view> split_at(char separator, std::string_view text) {
  std::vector<std::string_view> parts;
  while (!text.empty()) {
    const size_t length = std::min(text.find(separator), text.size());
    parts.push_back(text.substr(0, length));
    text.remove_prefix(std::min(length + 1, text.size()));
  }
  return parts;
}

bool strip_suffix(std::string_view& text, std::string_view suffix) {
  const bool has_it = text.ends_with(suffix);
  if (has_it) text.remove_suffix(suffix.size());
  return has_it;
}

Source parse_source(std::string_view word, Source::Kind plain) {
  if (word == "_") return {Source::Kind::nothing, word};
  if (word.find_first_of("-0123456789['") == 0) return {Source::Kind::literal, word};
  if (word.starts_with('@')) return {Source::Kind::attribute, word.substr(1)};
  const bool may_be_scalar = strip_suffix(word, "!");
  Source::Kind kind = plain;
  if (strip_suffix(word, "[]")) kind = Source::Kind::list;
  if (strip_suffix(word, "{}")) kind = Source::Kind::array;
  if (strip_suffix(word, "*")) kind = Source::Kind::each;
  return {kind, word, may_be_scalar};
}

std::vector<Source> parse_sources(char separator, std::string_view text, Source::Kind plain) {
  std::vector<Source> sources;
  for (const std::string_view word : split_at(separator, text)) sources.push_back(parse_source(word, plain));
  return sources;
}

PassedAttribute parse_passed(std::string_view word) {
  using Treatment = PassedAttribute::Treatment;
  Treatment treatment = Treatment::none;
  if (strip_suffix(word, ":per_axis")) treatment = Treatment::per_axis;
  if (strip_suffix(word, ":aligns")) treatment = Treatment::aligns;
  const size_t equals = word.find('=');
  return {
      word.substr(0, word.find_first_of("=|")),
      parse_sources('|', equals == std::string_view::npos ? word : word.substr(equals + 1), Source::Kind::attribute),
      treatment};
}

void parse_attributes(std::string_view text, Recipe& recipe) {
  for (const std::string_view word : split_at(' ', text)) {
    if (word == "-lod") {
      recipe.refuses_lod = true;
    } else if (word.starts_with('<')) {
      recipe.before_version = std::stoll(std::string(word.substr(1)));
    } else if (word.starts_with('~')) {
      recipe.ignored.push_back(word.substr(1));
    } else if (const size_t at = std::min(word.find("=="), word.find("!=")); at != std::string_view::npos) {
      recipe.guards.push_back({word.substr(0, at), word.substr(at + 2), word[at] == '='});
    } else {
      recipe.attributes.push_back(parse_passed(word));
    }
  }
  const auto note = [&](const std::vector<Source>& sources) {
    for (const Source& source : sources) {
      if (source.kind == Source::Kind::attribute) recipe.known.insert(source.name);
    }
  };
  for (const std::vector<Source>& sources : recipe.operands) note(sources);
  for (const PassedAttribute& passed : recipe.attributes) note(passed.sources);
  for (const Guard& guard : recipe.guards) recipe.known.insert(guard.attribute);
  recipe.known.insert(recipe.ignored.begin(), recipe.ignored.end());
}

Recipe parse_row(const Row& row, std::string rule) {
  Recipe recipe{std::move(rule)};
  for (const std::string_view operand : split_at(' ', row.operands)) {
    recipe.operands.push_back(parse_sources('|', operand, Source::Kind::tensor));
  }
  recipe.results = parse_sources(' ', row.results, Source::Kind::tensor);
  parse_attributes(row.attributes, recipe);
  return recipe;
}

// Each row with the rule that it names for the op.
using RowsByOp = std::unordered_map<std::string_view, std::vector<std::pair<const Row*, std::string>>>;

const RowsByOp& rows_by_op() {
  static const RowsByOp all = [] {
    RowsByOp rows;
    for (const Table& table : op_tables()) {
      for (const Row& row : table.rows) {
        for (const std::string_view op : split_at(' ', row.ops)) {
          const std::vector<std::string_view> names = split_at('>', op);
          rows[names.front()].emplace_back(&row, std::string(table.dialect).append(names.back()));
        }
      }
    }
    return rows;
  }();
  return all;
}

}  // namespace

bool Recipe::ignores(std::string_view name) const {
  return std::any_of(ignored.begin(), ignored.end(), [&](std::string_view pattern) {
    return pattern.starts_with('*') ? name.ends_with(pattern.substr(1)) : name == pattern;
  });
}

const Recipe& Recipes::common() {
  static const Recipe recipe =
      parse_row({.ops = {}, .operands = {}, .results = {}, .attributes = common_attributes()}, {});
  return recipe;
}

std::vector<std::string_view> Recipes::op_types() {
  std::vector<std::string_view> types;
  for (const auto& [type, rows] : rows_by_op()) types.push_back(type);
  std::sort(types.begin(), types.end());
  return types;
}

const std::vector<Recipe>& Recipes::of(std::string_view op_type) {
  const auto [recipes, is_new] = by_op_.try_emplace(op_type);
  if (is_new && rows_by_op().contains(op_type)) {
    for (const auto& [row, rule] : rows_by_op().at(op_type)) recipes->second.push_back(parse_row(*row, rule));
  }
  return recipes->second;
}

}  // namespace symshape::host::pdmodel
