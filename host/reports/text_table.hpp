// How every report lays out text: headings in a margin, beside rows of two columns.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "host/reports/output.hpp"

namespace symshape::host {

struct TextRow {
  std::string left;
  std::string right{};
};

// "512 bytes", "1.5 GiB"
std::string bytes_text(int64_t bytes);

std::vector<TextRow> sentence_rows(const std::vector<std::string>& sentences);

// One long entry does not push all the others aside.
size_t left_width(const std::vector<TextRow>& rows);

void write_row(const TextRow& row, size_t width, Output& out);

// These write nothing if there are no rows.
void write_section(std::string_view heading, const std::vector<TextRow>& rows, size_t width, Output& out);
void write_section(std::string_view heading, const std::vector<TextRow>& rows, Output& out);

}  // namespace symshape::host
