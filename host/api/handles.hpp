// What the C API's handles hold.
#pragma once

#include <memory>
#include <shared_mutex>

#include "core/abi/rule_table.hpp"
#include "core/infer/analysis.hpp"
#include "host/api/records.hpp"
#include "host/reports/findings.hpp"
#include "symshape/symshape.h"

struct symshape_engine {
  symshape_logger logger = nullptr;
  void* context = nullptr;
  mutable std::shared_mutex rules_mutex;
  symshape::core::RuleTable rules;
};

struct symshape_model {
  std::shared_ptr<const symshape::core::Graph> graph;
  double load_seconds = 0;
};

struct symshape_analysis {
  std::shared_ptr<const symshape::core::Analysis> analysis;
  symshape::host::Timings timings;
  mutable symshape::api::Records records{*analysis};
};
