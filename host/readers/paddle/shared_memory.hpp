// Which ids may name the same memory, so that writing through one changes the elements of the others.
#pragma once

#include <cstdint>
#include <unordered_map>

#include "host/readers/paddle/json.hpp"

namespace symshape::host::pir {

class SharedMemory {
 public:
  // Learns what an op and those inside it share. A loop's first op may see what its last one did, so this comes before
  // any of them is read.
  void survey(const Json& op);

  void record_write(int64_t id);
  // How many writes there have been, which serves as a clock.
  [[nodiscard]] uint64_t now() const { return writes_; }
  bool is_written_since(int64_t id, uint64_t time);

 private:
  // Disjoint sets. An id that shares nothing and was never written has no entry.
  struct Member {
    int64_t parent;
    uint64_t last_write = 0;  // of a root
  };

  Member& root(int64_t id);
  void join(int64_t a, int64_t b);
  void join_tensors(const Json& defined, Key id_key, const Json& used, size_t skipped);
  void survey_block(const Json& owner, const Json& block);

  std::unordered_map<int64_t, Member> members_;
  uint64_t writes_ = 0;
};

}  // namespace symshape::host::pir
