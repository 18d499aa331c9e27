#pragma once

#include <semisup/io/save_model.hpp>

#include "../support/files.hpp"
#include "probes.hpp"

namespace semisup::test::saving {

/// Files of format 1. They must stay readable, so they are never written again.
inline std::filesystem::path fixture(const std::string& name) {
  return std::filesystem::path{SEMISUP_FIXTURES} / (name + ".safetensors");
}

inline std::vector<float> flat(const Matrix& matrix) {
  return {matrix.data(), matrix.data() + matrix.size()};
}

/// The numbers on the line of expected.txt that starts with `name`.
inline Values expected(const std::string& name) {
  std::ifstream file{std::filesystem::path{SEMISUP_FIXTURES} / "expected.txt"};
  for (std::string word; file >> word && word != name;) {
  }
  Values numbers;
  for (double number = 0; file >> number;) numbers.push_back(number);
  BOOST_TEST_REQUIRE(!numbers.empty(), "expected.txt lacks " << name);
  return numbers;
}

/// Copies a file with a change to its contents, and a checksum that matches.
struct Forger : TemporaryFolder {
  std::filesystem::path path{folder / "file.safetensors"};

  const std::filesystem::path& forged(const std::string& name,
                                      const std::function<void(saved::Contents&)>& change) const {
    const std::string kind = name == "checkpoint" ? name : "model";
    saved::Contents contents = required(saved::ContentsReader::read(fixture(name), kind));
    change(contents);
    BOOST_TEST_REQUIRE(succeeds(saved::write_contents(path, kind, contents)));
    return path;
  }
};

template <class T>
void set_element(saved::Tensor& tensor, std::size_t at, T value) {
  std::memcpy(&tensor.bytes.at(at * sizeof value), &value, sizeof value);
}

}  // namespace semisup::test::saving
