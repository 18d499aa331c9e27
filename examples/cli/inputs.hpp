#pragma once

#include <semisup/io/matrix_market.hpp>
#include <semisup/io/row_list.hpp>
#include <semisup/workflow/experiment.hpp>
#include <semisup/workflow/labeled_data.hpp>

#include "commands.hpp"
#include "printing.hpp"

namespace cli {

/// All that a job reads.
struct Inputs {
  LabeledData data;
  std::optional<LabeledData> test{};
  std::vector<int> test_rows{};
  Experiment experiment{};
  std::optional<OwnedSamples> graph{};
  /// For each row of dataset(), or empty.
  std::vector<std::string> groups{};
  Problem problem{};

  [[nodiscard]] Dataset dataset() const { return experiment.dataset(data.views); }

  static Result<Inputs> load(const DataChoice& choice, std::uint64_t seed) {
    Result<DataFiles> files = read_data(choice.path, choice.reading);
    SEMISUP_TRY(files);
    Inputs inputs{std::move(files->train)};
    if (!choice.test_rows) inputs.test = std::move(files->test);
    if (choice.test) SEMISUP_TRY(inputs.read_test(*choice.test, choice.reading));
    // Test rows may bring classes of their own.
    if (inputs.test) inputs.data.class_names = inputs.test->class_names;
    SEMISUP_TRY(inputs.split(choice, seed));
    if (choice.graph) SEMISUP_TRY(inputs.read_graph(*choice.graph));
    return inputs;
  }

  /// Frees the samples that other ranks train on.
  void keep_only(Share share) {
    experiment.keep_only(share);
    data.samples = {{.shape = problem.shape}};
  }

  /// What was read, in sentences.
  [[nodiscard]] std::vector<std::string> summary() const {
    using detail::sentence;
    const Shape shape = problem.shape;
    const char* kind = data.samples.view.is_sparse() ? " sparse features" : " features";
    const std::string form = shape.is_flat() ? sentence(" rows of ", shape.channels, kind)
                                             : sentence(" images of ", shape.height, "x",
                                                        shape.width, "x", shape.channels);
    std::string rows = sentence("Read ", data.rows(), form, "; training on ", problem.labeled,
                                " labeled and ", problem.unlabeled, " unlabeled");
    if (problem.validation > 0) rows += sentence(", with ", problem.validation, " for validation");
    if (test) rows += sentence("; testing on ", test->rows(), " more");

    std::string classes = "Labels per class:";
    constexpr int most_shown = 30;
    for (int shown = 0; const auto& [number, count] : label_counts(dataset().labels)) {
      if (shown++ < most_shown)
        classes += sentence(shown > 1 ? ", '" : " '", data.class_names[number], "' ", count);
    }
    if (problem.classes > most_shown)
      classes += sentence(", and ", problem.classes - most_shown, " more classes");
    return {rows + ".", classes + "."};
  }

  void announce(bool quiet) const {
    if (!quiet) tell(summary());
    tell(data.notes);
    if (test) tell(test->notes);
  }

 private:
  Status read_test(const Path& path, const ReadOptions& options) {
    if (options.table.label_file)
      return invalid_option("with --label-file, name test rows in --test-rows");
    Result<LabeledData> read =
        read_data_like(path, {data.samples.view.shape, data.class_names, data.schema}, options);
    SEMISUP_TRY(read);
    if (std::ranges::count(read->labels, Label{}) == read->rows()) {
      return invalid_data("no row has a label to test against in ", path.string());
    }
    test = std::move(*read);
    return {};
  }

  Status split(const DataChoice& choice, std::uint64_t seed) {
    if (test) SEMISUP_TRY(check_predictable(test->samples.view, data.samples.view.shape));
    Roles roles{
        .labels = choice.labels, .unlabeled = choice.unlabeled, .validation = choice.validation};
    if (choice.labeled_rows)
      SEMISUP_TRY(read_rows(*choice.labeled_rows, roles.labeled_rows.emplace()));
    if (choice.test_rows) SEMISUP_TRY(read_rows(*choice.test_rows, test_rows));
    roles.test_rows = test_rows;
    Result<Experiment> made = Experiment::make(data.samples.view, data.labels, roles, seed);
    SEMISUP_TRY(made);
    experiment = std::move(*made);
    const Result<Problem> described = describe(dataset());
    SEMISUP_TRY(described);
    problem = *described;
    if (!data.groups.empty()) groups = picked(data.groups, experiment.rows());
    return {};
  }

  Status read_rows(const Path& path, std::vector<int>& rows) const {
    Result<std::vector<int>> read = read_row_list(path, data.rows());
    SEMISUP_TRY(read);
    rows = std::move(*read);
    return {};
  }

  Status read_graph(const Path& path) {
    const Result<SparseMatrix> edges = read_matrix_market(path);
    SEMISUP_TRY(edges);
    if (edges->rows() != data.rows() || edges->cols() != data.rows()) {
      return invalid_data("the graph is ", edges->rows(), " x ", edges->cols(),
                          ", but the data has ", data.rows(), " rows: ", path.string());
    }
    graph = select_nodes(*edges, experiment.rows());
    return {};
  }
};

}  // namespace cli
