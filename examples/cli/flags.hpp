#pragma once

#include <CLI/CLI.hpp>

#include "commands.hpp"

namespace cli {

/// Each adds a subcommand whose flags fill `command`.
CLI::App* add_fit(CLI::App& app, FitCommand& command);
CLI::App* add_compare(CLI::App& app, CompareCommand& command);
CLI::App* add_predict(CLI::App& app, PredictCommand& command);
CLI::App* add_export(CLI::App& app, ExportCommand& command);
CLI::App* add_bench(CLI::App& app, BenchCommand& command);

}  // namespace cli
