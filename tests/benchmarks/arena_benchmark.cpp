// Measures a plan's arena beside greedy-by-size, planned afresh from the same sizes and lives.
//
//   arena_benchmark MODEL [--dim RANGE]... < REQUESTS
//
// A request is a line with a word for each input, in the model's order: "1,3,48,192 1,48", with "," for a scalar.
// It prints the seconds that making a plan took, without and with an arena. Then for each request it prints the live
// bytes without and with padding, the bytes and nanoseconds of the arena, those of greedy-by-size, and whether the
// arena is complete. Times are processor time.
#include <algorithm>
#include <ctime>
#include <iostream>
#include <sstream>
#include <stdexcept>

#include "symshape/arena.hpp"

namespace {

double processor_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

// The median of five rounds, each of a millisecond or more.
template <class Call>
double nanoseconds_of(Call call) {
  std::vector<double> rounds;
  for (int calls = 1; rounds.size() < 5;) {
    const double start = processor_seconds();
    for (int i = 0; i < calls; ++i) call();
    const double seconds = processor_seconds() - start;
    if (seconds < 1e-3) calls *= 2;
    if (seconds >= 1e-3) rounds.push_back(1e9 * seconds / calls);
  }
  std::sort(rounds.begin(), rounds.end());
  return rounds[rounds.size() / 2];
}

struct Block {
  int64_t born;
  int64_t dies;
  int64_t size;
  int64_t offset = 0;
};

std::vector<Block> blocks_of(const symshape_graph_info& graph, const symshape_arena& arena) {
  constexpr int64_t kAlignment = SYMSHAPE_DEFAULT_ALIGNMENT;
  std::vector<Block> blocks;
  for (size_t i = 0; i < graph.value_count; ++i) {
    const symshape_graph_value_info& value = *graph.values[i];
    if (arena.sizes[i] == 0 || value.role == SYMSHAPE_ROLE_VIEW) continue;
    blocks.push_back({value.born, value.dies, (arena.sizes[i] + kAlignment - 1) / kAlignment * kAlignment});
  }
  return blocks;
}

// As Pisarchyk and Lee give it in "Efficient Memory Management for Deep Neural Net Inference": the largest first, each
// in the smallest gap that it fits.
int64_t greedy_by_size(std::vector<Block> blocks) {
  std::stable_sort(blocks.begin(), blocks.end(), [](const Block& a, const Block& b) { return a.size > b.size; });
  std::vector<Block> placed;  // by offset
  int64_t height = 0;
  for (Block block : blocks) {
    int64_t floor = 0, smallest_gap = INT64_MAX;
    for (const Block& other : placed) {
      if (other.dies < block.born || block.dies < other.born) continue;
      if (const int64_t gap = other.offset - floor; gap >= block.size && gap < smallest_gap) {
        smallest_gap = gap;
        block.offset = floor;
      }
      floor = std::max(floor, other.offset + other.size);
    }
    if (smallest_gap == INT64_MAX) block.offset = floor;
    placed.insert(std::ranges::upper_bound(placed, block.offset, {}, &Block::offset), block);
    height = std::max(height, block.offset + block.size);
  }
  return height;
}

std::vector<std::vector<int64_t>> shapes_in(const std::string& line) {
  std::vector<std::vector<int64_t>> shapes;
  std::istringstream words(line);
  for (std::string word; words >> word;) {
    std::replace(word.begin(), word.end(), ',', ' ');
    std::istringstream sizes(word);
    shapes.emplace_back();
    for (int64_t size = 0; sizes >> size;) shapes.back().push_back(size);
  }
  return shapes;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 2) throw std::invalid_argument("usage: arena_benchmark MODEL [--dim RANGE]... < REQUESTS");
  symshape::Options options;
  for (int i = 2; i + 1 < argc; i += 2) options.add({std::string(argv[i]).substr(2), argv[i + 1]});
  const symshape::Analysis analysis = symshape::Engine().infer(symshape::Model::from_path(argv[1]), options);
  const double start = processor_seconds();
  const symshape::Plan plain(analysis);
  const double middle = processor_seconds();
  const symshape::ArenaPlan plan(analysis);
  std::cout << middle - start << ' ' << processor_seconds() - middle << "\n";
  if (std::cin.peek() == std::istream::traits_type::eof()) return 0;

  const symshape::Graph graph(analysis);
  const symshape::ArenaPlan unaligned(analysis, 1);
  symshape::ArenaPlan::Scratch scratch(plan), unpadded(unaligned);
  for (std::string line; std::getline(std::cin, line);) {
    const std::vector<std::vector<int64_t>> shapes = shapes_in(line);
    std::vector<symshape_input> inputs;
    for (const std::vector<int64_t>& shape : shapes) inputs.push_back({shape.data(), shape.size(), nullptr, 0});
    const double ours = nanoseconds_of([&] {
      if (plan.run(inputs.data(), inputs.size(), scratch) == SYMSHAPE_VERDICT_INVALID) {
        throw std::invalid_argument("the model refuses " + line);
      }
    });
    unaligned.run(inputs.data(), inputs.size(), unpadded);
    const std::vector<Block> blocks = blocks_of(graph.info(), scratch.arena);
    int64_t greedy_bytes = 0;
    const double greedy = nanoseconds_of([&] { greedy_bytes = greedy_by_size(blocks); });
    std::cout << unpadded.arena.live_bytes << ' ' << scratch.arena.live_bytes << ' ' << scratch.arena.bytes << ' '
              << ours << ' ' << greedy_bytes << ' ' << greedy << ' ' << scratch.arena.is_complete << "\n";
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 2;
}
