#pragma once

#include <filesystem>
#include <semisup/workflow/read_options.hpp>

#include "backend.hpp"

namespace cli {

using Path = std::filesystem::path;

struct BackendChoice {
  std::string name{"eigen"};
  std::string precision{"float32"};

  [[nodiscard]] Result<Backend> find() const;
};

/// The files, and which of their rows play which part.
struct DataChoice {
  Path path;
  ReadOptions reading{};
  std::optional<Path> test{};
  std::optional<Path> graph{};
  std::optional<Path> labeled_rows{};
  std::optional<Path> test_rows{};
  std::optional<int> labels{};
  std::optional<int> unlabeled{};
  int validation{0};
};

/// A flag that was given, and the trainings on which it has an effect.
struct Requirement {
  std::string flag;
  std::string condition;
  std::function<bool(const Training&)> holds;
};

/// What `fit` and `compare` share.
struct Job {
  DataChoice data{};
  Training training{};
  std::vector<Requirement> requirements{};
  BackendChoice backend{};
  int folds{5};
  bool json{false};
};

struct LabelOutput {
  std::optional<Path> path{};
  float min_confidence{0};
};

struct FitCommand {
  Job job{};
  bool baseline{true};
  bool history{false};
  std::optional<Path> model{};
  LabelOutput labels{};
  std::optional<Path> report{};
  bool overwrite{false};
};

struct CompareCommand {
  Job job{};
  /// Empty: all that suit the data.
  std::vector<std::string> strategies{};
};

struct PredictCommand {
  Path model;
  Path data;
  ReadOptions reading{};
  LabelOutput labels{};
  bool overwrite{false};
  BackendChoice backend{};
  int threads{0};
  bool json{false};
};

struct ExportCommand {
  Path model;
  Path header;
  std::string name{"exported"};
  bool overwrite{false};
};

struct BenchCommand {
  Timing timing{};
  BackendChoice backend{};
  bool json{false};
};

Status run(const FitCommand& command);
Status run(const CompareCommand& command);
Status run(const PredictCommand& command);
Status run(const ExportCommand& command);
Status run(const BenchCommand& command);

}  // namespace cli
