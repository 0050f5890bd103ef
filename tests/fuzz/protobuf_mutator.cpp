// Mutates one field at any depth and mends the lengths around it. Plain mutations rarely keep a model well formed.
#include <array>
#include <random>
#include <vector>

#include "host/rewrite/fields.hpp"
#include "tests/fuzz/target.hpp"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

namespace symshape::fuzz {
namespace {

using host::onnx::Field;

constexpr std::array<int64_t, 12> kEdgeNumbers = {0,  1,  2,         3,         7,         -1,
                                                  -2, 65, INT32_MAX, 1LL << 40, INT64_MAX, INT64_MIN};

// None if the bytes are not a message.
std::vector<Field> split_fields(std::string_view bytes) {
  std::vector<Field> fields;
  try {
    host::onnx::for_each_field(bytes, [&](const Field& field) { fields.push_back(field); });
  } catch (const protozero::exception&) {
    fields.clear();
  }
  return fields;
}

std::string mutate_bytes(std::string_view bytes) {
  std::string mutated(bytes);
  mutated.resize(bytes.size() + 32);
  mutated.resize(LLVMFuzzerMutate(reinterpret_cast<uint8_t*>(mutated.data()), bytes.size(), mutated.size()));
  return mutated;
}

// Longer fields are likelier, so that most changes land inside the graph.
const Field& pick_field(const std::vector<Field>& fields, std::minstd_rand& random) {
  const Field& one = fields[random() % fields.size()];
  const Field& other = fields[random() % fields.size()];
  return one.whole.size() > other.whole.size() ? one : other;
}

// `donor` is a message of the same kind, which may give fields.
std::string mutate_message(std::string_view bytes, std::string_view donor, std::minstd_rand& random) {
  const std::vector<Field> fields = split_fields(bytes);
  if (fields.empty() || random() % 32 == 0) return mutate_bytes(bytes);
  const Field& field = pick_field(fields, random);
  const std::vector<Field> gifts = split_fields(donor);
  const Field& gift = pick_field(gifts.empty() ? fields : gifts, random);

  std::string replacement;
  const auto dice = random() % 16;
  if (dice == 0) {
    replacement = "";
  } else if (dice <= 2) {
    replacement = std::string(dice == 1 ? field.whole : "").append(gift.whole);
  } else if (field.contents.data() != nullptr) {
    const std::string_view inner_donor = gift.key == field.key ? gift.contents : field.contents;
    replacement = host::onnx::make_field(field.key, mutate_message(field.contents, inner_donor, random));
  } else if (field.key == host::onnx::varint_key(host::onnx::field_number(field.key))) {
    const int64_t edge = kEdgeNumbers[random() % kEdgeNumbers.size()];
    replacement = host::onnx::key_and_number(field.key, dice % 2 == 0 ? edge : static_cast<int64_t>(random() % 30));
  } else {
    replacement = mutate_bytes(field.whole);
  }
  return std::string(bytes).replace(field.whole.data() - bytes.data(), field.whole.size(), replacement);
}

size_t mutate_into(std::string_view bytes, std::string_view donor, uint8_t* out, size_t max_size, unsigned seed) {
  std::minstd_rand random(seed);
  return mutate_message(bytes, donor, random).copy(reinterpret_cast<char*>(out), max_size);
}

}  // namespace
}  // namespace symshape::fuzz

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size, unsigned seed) {
  using namespace symshape::fuzz;
  return mutate_into(as_text(data, size), as_text(data, size), data, max_size, seed);
}

extern "C" size_t LLVMFuzzerCustomCrossOver(const uint8_t* data, size_t size, const uint8_t* other, size_t other_size,
                                            uint8_t* out, size_t max_size, unsigned seed) {
  using namespace symshape::fuzz;
  return mutate_into(as_text(data, size), as_text(other, other_size), out, max_size, seed);
}
