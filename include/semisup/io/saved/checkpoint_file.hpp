#pragma once

#include <semisup/io/fingerprint.hpp>
#include <semisup/io/saved/archive.hpp>
#include <semisup/io/saved/safetensors.hpp>
#include <semisup/training/run_state.hpp>

// A run's state in a file, with what tells this run from others.
namespace semisup::saved {

struct RunIdentity {
  std::uint64_t data{};
  std::uint64_t initial_weights{};
  std::uint64_t seed{};
  std::string options{};

  static RunIdentity of(const RunOrigin& origin, std::string options) {
    return {origin.fingerprint ? *origin.fingerprint : fingerprint(*origin.data),
            fingerprint(view(origin.options.initial_weights, Shape{})), origin.options.seed,
            std::move(options)};
  }

  /// What sets `now` apart from this run; empty if nothing does.
  [[nodiscard]] std::string change_to(const RunIdentity& now) const {
    if (options != now.options) return changed_options(options, now.options);
    if (seed != now.seed) return detail::sentence("the seed was ", seed, " and is now ", now.seed);
    if (data != now.data) return "the data has changed: the samples or labels are not the same";
    return initial_weights != now.initial_weights ? "the initial weights have changed" : "";
  }

 private:
  static std::string changed_options(std::string_view before, std::string_view now) {
    constexpr std::size_t context = 40;
    const auto same =
        static_cast<std::size_t>(std::ranges::mismatch(before, now).in1 - before.begin());
    const std::size_t line = before.substr(0, same).rfind('\n') + 1;
    const std::size_t start = same - smaller(same - line, context);
    const auto shown = [&](std::string_view text) {
      text.remove_prefix(start);
      return detail::excerpt(take_line(text), 2 * context);
    };
    return "the options have changed from '" + shown(before) + "' to '" + shown(now) + "'";
  }
};

template <>
struct Format<RunIdentity> {
  static void fields(auto& archive, RunIdentity& run) {
    archive("data", run.data);
    archive("initial_weights", run.initial_weights);
    archive("seed", run.seed);
    archive("options", run.options);
  }
};

template <class Engine>
Status save_run(const std::filesystem::path& path, const RunIdentity& identity,
                RunState<Engine>& state) {
  ModelWriter writer;
  writer("run", identity);
  state.visit([&]<class Field>(std::string_view name, const Field& field) {
    std::vector<typename Field::Value> values(field.size());
    field.read(values.data());
    writer(name, values);
  });
  // A failed download must not replace a good checkpoint.
  SEMISUP_TRY(state.status());
  return write_contents(path, "checkpoint", writer.contents());
}

inline bool is_state_value(int counter) { return counter >= 0 && counter <= 1 << 30; }
inline bool is_state_value(float value) { return is_finite(value); }

template <class Engine>
Status restore_run(const std::filesystem::path& path, const RunIdentity& identity,
                   RunState<Engine>& state) {
  const auto refusal = [&](const auto&... cause) {
    return detail::file_error(path, 0, "cannot resume, since ", cause...);
  };
  const Result<Contents> contents = ContentsReader::read(path, "checkpoint");
  SEMISUP_TRY(contents);
  Reader reader{*contents, path};
  RunIdentity before;
  reader("run", before);
  SEMISUP_TRY(reader.status());
  if (const std::string change = before.change_to(identity); !change.empty())
    return refusal(change);

  std::size_t arrays = 0;
  state.visit([&]<class Field>(std::string_view name, const Field& field) {
    std::vector<typename Field::Value> values;
    reader(name, values);
    arrays += values.empty() ? 0 : 1;
    if (values.size() != field.size()) {
      reader.fail(
          refusal("the size of '", name, "' was ", values.size(), " and is now ", field.size()));
    }
    const bool in_range =
        std::ranges::all_of(values, [](auto value) { return is_state_value(value); });
    if (reader.require(in_range, detail::sentence("has a value out of range in '", name, "'"))) {
      field.write(values.data());
    }
  });
  SEMISUP_TRY(first_error(reader.status(), state.status()));
  if (arrays == contents->tensors.size()) return {};
  return refusal("it holds arrays that this strategy and optimizer do not have");
}

}  // namespace semisup::saved
