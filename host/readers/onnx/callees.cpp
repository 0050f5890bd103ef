#include "host/readers/onnx/callees.hpp"

#include "core/base/text.hpp"
#include "host/readers/onnx/runtime_ops.hpp"
#include "host/readers/onnx/wire.hpp"

namespace symshape::host::onnx {
namespace {

constexpr std::string_view kDefaultDomain = "ai.onnx";

// The opsets that the onnx pack was written for.
struct KnownOpsets {
  std::string_view domain;
  int64_t oldest;
  int64_t newest;
};
constexpr KnownOpsets kKnownOpsets[] = {{kDefaultDomain, 7, 29}, {"ai.onnx.ml", 1, 5}};

void warn_of_unknown_opset(std::string_view domain, int64_t version, std::vector<std::string>& warnings) {
  for (const KnownOpsets& known : kKnownOpsets) {
    if (domain != known.domain || (version >= known.oldest && version <= known.newest)) continue;
    const bool is_newer = version > known.newest;
    warnings.push_back("the model uses opset " + std::to_string(version) + " of " + std::string(domain) + ", " +
                       (is_newer ? "newer" : "older") + " than symshape knows; its ops are read as in opset " +
                       std::to_string(is_newer ? known.newest : known.oldest));
  }
}

}  // namespace

std::string_view full_domain(std::string_view domain) { return domain.empty() ? kDefaultDomain : domain; }

Opsets read_opsets(std::string_view bytes, uint32_t key) {
  Opsets opsets;
  for (Message owner(bytes); owner.next_with(key);) {
    const std::string_view opset = get_bytes(owner);
    int64_t version = 0;
    for (Message message(opset); message.next_with(OpsetProto::version);) version = message.get_int64();
    opsets[full_domain(find_bytes(opset, OpsetProto::domain))] = version;
  }
  return opsets;
}

void Callees::add_function(std::string_view bytes) {
  SourceFunction& function = functions_.emplace_back();
  OpName name;
  for (Message message(bytes); message.next();) {
    switch (message.tag_and_type()) {
      case FunctionProto::name: name.op_type = get_bytes(message); break;
      case FunctionProto::domain: name.domain = get_bytes(message); break;
      case FunctionProto::overload: name.overload = get_bytes(message); break;
      default: message.skip();
    }
  }
  name.domain = full_domain(name.domain);
  function.bytes = bytes;
  function.opsets = read_opsets(bytes, FunctionProto::opset_import);
  function.name = graph_.arena.copy(name.op_type);
  if (!function_ids_.emplace(name, functions_.size() - 1).second) {
    malformed("the function " + core::in_quotes(name.op_type) + " is defined twice");
  }
}

Callee Callees::find(OwnerId owner, const OpName& name) {
  const std::hash<std::string_view> hash_text;
  uint64_t hash = core::mix_hash(hash_text(name.op_type), owner);
  for (const std::string_view part : {name.domain, name.overload}) {
    if (!part.empty()) hash = core::mix_hash(hash, hash_text(part));
  }
  const auto matches = [&](uint32_t id) { return seen_[id].owner == owner && seen_[id].name == name; };
  const auto add = [&] {
    seen_.push_back({owner, name, resolve(owner, name)});
    return static_cast<uint32_t>(seen_.size() - 1);
  };
  const uint32_t id = table_.find_or_add(hash, matches, add);
  return seen_[id].callee;
}

core::OpTypeId Callees::identity() { return op_type(kDefaultDomain, "Identity", kKnownOpsets[0].newest); }

Callee Callees::resolve(OwnerId owner, OpName name) {
  if (name.op_type.empty()) malformed("a node has no op type");
  name.domain = full_domain(name.domain);
  if (const auto found = function_ids_.find(name); found != function_ids_.end()) {
    const std::optional<int64_t> imported = imported_version(owner, name.domain);
    if (!imported || !is_runtime_op(name.domain, name.op_type, *imported)) return {found->second, true};
  }
  const int64_t version = version_of(owner, name.domain);
  if (checked_opsets_.emplace(name.domain, version).second) {
    warn_of_unknown_opset(name.domain, version, graph_.warnings);
  }
  return {op_type(name.domain, name.op_type, version), false};
}

std::optional<int64_t> Callees::imported_version(OwnerId owner, std::string_view domain) const {
  const bool is_own = owner != kModelOwner && functions_[owner].opsets.contains(domain);
  const Opsets& opsets = is_own ? functions_[owner].opsets : opsets_;
  const auto found = opsets.find(domain);
  return found != opsets.end() ? std::optional(found->second) : std::nullopt;
}

int64_t Callees::version_of(OwnerId owner, std::string_view domain) {
  if (const std::optional<int64_t> imported = imported_version(owner, domain)) return *imported;
  if (domain == kDefaultDomain) malformed("the model imports no opset for its standard ops; the file may be truncated");
  // ONNX Runtime runs such models, and some of its tools write them.
  graph_.warnings.push_back("the model imports no opset of " + core::in_quotes(domain) +
                            "; its ops are read as in opset 1");
  return opsets_[domain] = 1;
}

core::OpTypeId Callees::op_type(std::string_view domain, std::string_view op, int64_t version) {
  const auto [entry, is_new] =
      op_type_ids_.try_emplace({std::string(domain).append(".").append(op), version}, graph_.op_types.size());
  if (is_new) graph_.op_types.push_back({graph_.arena.copy(entry->first.first), version});
  return entry->second;
}

}  // namespace symshape::host::onnx
