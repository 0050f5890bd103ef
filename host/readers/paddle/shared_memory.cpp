#include "host/readers/paddle/shared_memory.hpp"

#include <algorithm>

#include "host/readers/paddle/in_place.hpp"

namespace symshape::host::pir {
namespace {

// Their results are views of an operand. In a saved program reshape, slice, transpose and the like make copies.
constexpr std::string_view kSharingOps[] = {
    "1.as_strided", "1.depend",        "1.index_select_strided", "1.select_input", "1.select_output",
    "1.share_data", "1.tensor_unfold", "1.view_dtype",           "1.view_shape",   "1.view_slice",
};

// Arrays are passed on as copies.
bool is_dense_tensor(const Json& value) { return value[Key::type][Key::tag].text() == "0.t_dtensor"; }

}  // namespace

void SharedMemory::survey(const Json& op) {
  const std::string_view tag = op[Key::tag].text();
  if (const Json* regions = op.find(Key::regions)) {
    for (const Json& region : *regions) {
      for (const Json& block : region[Key::blocks]) survey_block(op, block);
    }
  } else if (const std::optional<size_t> operand = overwritten_operand(tag)) {
    const Json &results = op[Key::results], &operands = op[Key::operands];
    if (tag.ends_with('_') && results.size() > 0 && *operand < operands.size()) {
      join(results.item(0)[Key::id].integer(), operands.item(*operand)[Key::id].integer());
    }
  } else if (may_overwrite_any_operand(tag) || std::ranges::find(kSharingOps, tag) != std::end(kSharingOps)) {
    // One result stands for all, which keeps this linear.
    std::optional<int64_t> first;
    for (const Json& result : op[Key::results]) {
      if (!first) first = result[Key::id].integer();
      join(*first, result[Key::id].integer());
    }
    for (const Json& used : op[Key::operands]) join(first.value_or(0), used[Key::id].integer());
  }
}

// A result is what the block yields, not a copy of it. So is a while's argument, or at first the while's operand.
void SharedMemory::survey_block(const Json& owner, const Json& block) {
  const size_t conditions = owner[Key::tag].text() == "1.while" ? 1 : 0;
  const auto pass_on = [&](const Json& values) {
    join_tensors(owner[Key::results], Key::id, values, conditions);
    join_tensors(block[Key::arguments], Key::tag, values, conditions);
  };
  if (conditions > 0) pass_on(owner[Key::operands]);
  for (const Json& op : block[Key::ops]) {
    survey(op);
    if (op[Key::tag].text() == "2.yield") pass_on(op[Key::operands]);
  }
}

// Pairs the results or arguments with the operands that follow the `skipped` first.
void SharedMemory::join_tensors(const Json& defined, Key id_key, const Json& used, size_t skipped) {
  Json::Iterator value = defined.begin();
  size_t index = 0;
  for (const Json& operand : used) {
    if (index++ < skipped) continue;
    if (value == defined.end()) return;
    if (is_dense_tensor(*value)) join((*value)[id_key].integer(), operand[Key::id].integer());
    ++value;
  }
}

SharedMemory::Member& SharedMemory::root(int64_t id) {
  Member* member = &members_.try_emplace(id, Member{id}).first->second;
  while (member->parent != id) {
    id = member->parent = members_.at(member->parent).parent;
    member = &members_.at(id);
  }
  return *member;
}

// Id 0 is an omitted operand or result.
void SharedMemory::join(int64_t a, int64_t b) {
  if (a == 0 || b == 0) return;
  Member& absorbed = root(a);
  Member& kept = root(b);
  kept.last_write = std::max(kept.last_write, absorbed.last_write);
  absorbed.parent = kept.parent;
}

void SharedMemory::record_write(int64_t id) { root(id).last_write = ++writes_; }

bool SharedMemory::is_written_since(int64_t id, uint64_t time) {
  return time < writes_ && members_.contains(id) && root(id).last_write > time;
}

}  // namespace symshape::host::pir
