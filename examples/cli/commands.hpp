#pragma once

#include <filesystem>

#include "backend.hpp"

namespace cli {

struct BackendChoice {
  std::string name{"eigen"};
  std::string precision{"float32"};
};

/// Which rows of the files play which part.
struct DataChoice {
  std::filesystem::path path;
  std::optional<std::filesystem::path> test{};
  std::optional<int> labels{};
  std::optional<int> unlabeled{};
  int validation{0};
};

struct FitCommand {
  DataChoice data{};
  Training training{};
  BackendChoice backend{};
  bool baseline{true};
  bool json{false};
};

struct BenchCommand {
  Timing timing{};
  BackendChoice backend{};
  bool json{false};
};

Status run(const FitCommand& command);
Status run(const BenchCommand& command);

}  // namespace cli
