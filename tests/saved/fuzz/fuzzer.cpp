// The libFuzzer program for saved models and checkpoints. It repairs the checksum, so that changes
// reach the code behind it, and uses whatever is accepted. FUZZ_FOLDER is where it works.
#include <fstream>
#include <random>

#include "../probes.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer names this.
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* bytes, std::size_t count, std::size_t room);

namespace {

using namespace semisup;
using namespace semisup::test::saving;

const std::filesystem::path path = std::filesystem::path{std::getenv("FUZZ_FOLDER")} / "input";

/// Writes the input to `path`, and gives the kind of file that it seems to be.
std::string_view write_repaired(std::span<const std::uint8_t> input) {
  std::string_view body = detail::as_text(input);
  body.remove_suffix(smaller<std::size_t>(body.size(), saved::Checksum::size));
  saved::Checksum checksum;
  checksum.add(body);
  std::ofstream{path, std::ios::binary} << body << checksum.bytes();
  return body.find("\"checkpoint\"") != std::string_view::npos ? "checkpoint" : "model";
}

void predict(const LoadedModel& model) {
  if (model.shape().size() > 4096) return;
  const test::ToyData rows = new_rows(model.shape(), 3);
  const Result<Matrix> probabilities = model.predict_proba(rows.samples());
  if (probabilities && probabilities->cols() != std::ssize(model.classes())) std::abort();
  if (probabilities && !model.predict(rows.samples())) std::abort();
}

/// Changes that leave the container whole, which few changes to the bytes do.
class Editor {
 public:
  explicit Editor(unsigned seed) : random_{seed} {}

  std::size_t below(std::size_t count) { return random_() % count; }

  void edit(saved::Contents& file) {
    if (file.tensors.empty() || file.metadata.empty()) return;
    switch (below(8)) {
      case 0:
        return void(file.tensors.erase(any(file.tensors)));
      case 1:
        return void(file.metadata.erase(any(file.metadata)));
      case 2:
        return void(any(file.tensors)->second = any(file.tensors)->second);
      case 3:
        return void(any(file.metadata)->second = any(file.metadata)->second);
      case 4:
        return resize(any(file.tensors)->second);
      case 5:
        return set_word(any(file.tensors)->second);
      default:
        any(file.metadata)->second = std::to_string(number());
    }
  }

 private:
  template <class Map>
  typename Map::iterator any(Map& map) {
    return std::next(map.begin(), static_cast<Index>(below(map.size())));
  }

  /// Small, or next to a power of two.
  int number() {
    if (below(4) > 0) return static_cast<int>(below(10)) - 1;
    return static_cast<int>((1U << below(32)) - below(2));
  }

  void resize(saved::Tensor& tensor) {
    Index& side = tensor.shape[below(tensor.shape.size())];
    const std::size_t slice = tensor.bytes.size() / static_cast<std::size_t>(side);
    side = 1 + static_cast<Index>(below(static_cast<std::size_t>(side) + 2));
    tensor.bytes.resize(slice * static_cast<std::size_t>(side));
  }

  void set_word(saved::Tensor& tensor) {
    if (tensor.bytes.size() < sizeof(int)) return;
    constexpr std::array extremes{NAN, INFINITY, -INFINITY, 1e30F, -1e30F, -largest_float};
    const int word =
        below(2) == 0 ? number() : std::bit_cast<int>(extremes[below(extremes.size())]);
    std::memcpy(&tensor.bytes[below(tensor.bytes.size() / sizeof word) * sizeof word], &word,
                sizeof word);
  }

  std::mt19937 random_;
};

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer names these.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* bytes, std::size_t count,
                                               std::size_t room, unsigned seed) {
  Editor editor{seed};
  if (editor.below(4) == 0) return LLVMFuzzerMutate(bytes, count, room);
  const std::string_view kind = write_repaired({bytes, count});
  Result<saved::Contents> contents = saved::ContentsReader::read(path, kind);
  if (!contents) return LLVMFuzzerMutate(bytes, count, room);
  editor.edit(*contents);
  if (!saved::write_contents(path, kind, *contents)) std::abort();
  std::ifstream file{path, std::ios::binary};
  file.read(reinterpret_cast<char*>(bytes), static_cast<std::streamsize>(room));
  return static_cast<std::size_t>(file.gcount());
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t count) {
  if (write_repaired({bytes, count}) == "checkpoint") {
    const std::atomic<bool> after_one_epoch{true};
    ShortRun run;
    run.checkpoints.path = path;
    run.checkpoints.resume = true;
    run.checkpoints.stop = &after_one_epoch;
    static_cast<void>(run.fit());
  } else if (const Result<LoadedModel> model = load_model(path, EigenCpu{1})) {
    predict(*model);
  }
  return 0;
}
// NOLINTEND(readability-identifier-naming)
