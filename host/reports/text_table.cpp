#include "host/reports/text_table.hpp"

#include <algorithm>
#include <array>
#include <cstdio>

namespace symshape::host {
namespace {

size_t columns_of(std::string_view text) {
  return std::count_if(text.begin(), text.end(), [](char byte) { return (byte & 0xC0) != 0x80; });
}

}  // namespace

std::string bytes_text(int64_t bytes) {
  constexpr std::array kUnits{"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  if (bytes < 1024) return std::to_string(bytes) + " bytes";
  double amount = static_cast<double>(bytes) / 1024;
  size_t unit = 0;
  for (; amount >= 1024; ++unit) amount /= 1024;
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%.1f %s", amount, kUnits[unit]);
  return text.data();
}

std::vector<TextRow> sentence_rows(const std::vector<std::string>& sentences) {
  std::vector<TextRow> rows;
  rows.reserve(sentences.size());
  for (const std::string& sentence : sentences) rows.push_back({sentence});
  return rows;
}

size_t left_width(const std::vector<TextRow>& rows) {
  constexpr size_t kWidest = 56;
  size_t width = 0;
  for (const TextRow& row : rows) {
    if (columns_of(row.left) <= kWidest) width = std::max(width, columns_of(row.left));
  }
  return width;
}

void write_row(const TextRow& row, size_t width, Output& out) {
  out << row.left;
  if (!row.right.empty()) out << std::string(width - std::min(width, columns_of(row.left)) + 2, ' ') << row.right;
  out << "\n";
}

void write_section(std::string_view heading, const std::vector<TextRow>& rows, size_t width, Output& out) {
  constexpr std::string_view kMargin = "         ";
  for (const TextRow& row : rows) {
    out << heading << kMargin.substr(heading.size());
    write_row(row, width, out);
    heading = {};
  }
}

void write_section(std::string_view heading, const std::vector<TextRow>& rows, Output& out) {
  write_section(heading, rows, left_width(rows), out);
}

}  // namespace symshape::host
