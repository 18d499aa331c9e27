#pragma once

#include <zlib.h>

#include <boost/test/unit_test.hpp>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

#include "checks.hpp"

namespace semisup::test {

inline std::string bytes_of(const std::filesystem::path& path) {
  std::string bytes(file_size(path), '\0');
  std::ifstream{path, std::ios::binary}.read(bytes.data(), std::ssize(bytes));
  return bytes;
}

/// A fixture: a new folder that is removed with all it holds.
struct TemporaryFolder {
  std::filesystem::path folder;

  TemporaryFolder() {
    std::string name = (std::filesystem::temp_directory_path() / "semisup-XXXXXX").string();
    BOOST_TEST_REQUIRE((mkdtemp(name.data()) != nullptr));
    folder = name;
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() { remove_all(folder); }

  std::filesystem::path write(const std::string& name, const std::string& bytes) const {
    std::ofstream{folder / name, std::ios::binary} << bytes;
    return folder / name;
  }

  /// The bytes of a gzip file that holds `bytes`.
  [[nodiscard]] std::string gzipped(const std::string& bytes) const {
    const std::filesystem::path path = folder / "packing";
    gzFile file = gzopen(path.c_str(), "wb");
    gzwrite(file, bytes.data(), static_cast<unsigned>(bytes.size()));
    gzclose(file);
    std::string packed = bytes_of(path);
    remove(path);
    return packed;
  }
};

template <class T>
Verdict refuses_file(const Result<T>& result, std::string_view cause) {
  return fails(result, ErrorCode::bad_file, cause);
}

/// A real data set, in the folder that SEMISUP_DATA_DIR names. Empty if that is unset.
inline std::filesystem::path real_data(const std::string& name) {
  const char* folder = std::getenv("SEMISUP_DATA_DIR");
  return folder != nullptr ? std::filesystem::path{folder} / name : "";
}

/// A decorator that reports a test as skipped when that data set is not there.
inline boost::unit_test::precondition needs_real_data(const std::string& name) {
  return boost::unit_test::precondition{[name](boost::unit_test::test_unit_id /*test*/) {
    Verdict verdict{exists(real_data(name))};
    verdict.message() << "SEMISUP_DATA_DIR does not name a folder that holds " << name;
    return verdict;
  }};
}

}  // namespace semisup::test
