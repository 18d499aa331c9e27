#include <semisup/io/idx.hpp>

#include "../support/files.hpp"
#include "image_bytes.hpp"

namespace semisup::test {

struct IdxFiles : TemporaryFolder {
  std::string images = idx_bytes({2, 3, 1}, 6, 126);
  std::string labels = idx_bytes({2}, 2, 200);

  [[nodiscard]] Result<Images> read(const std::string& image_bytes) const {
    return read_idx(write("images", image_bytes), write("labels", labels));
  }
};

BOOST_FIXTURE_TEST_SUITE(idx_tests, IdxFiles)

BOOST_AUTO_TEST_CASE(plain_and_gzipped_files_read_alike) {
  const std::string in_two_members = gzipped(images.substr(0, 9)) + gzipped(images.substr(9));
  for (const std::string& bytes : {images, gzipped(images), in_two_members}) {
    const Images got = required(read(bytes));
    BOOST_TEST(equal(got.pixels, {126, 127, 128, 129, 130, 131}));
    BOOST_TEST(equal(got.labels, {200, 201}));
  }
}

BOOST_AUTO_TEST_CASE(a_gzip_member_may_start_across_two_reads) {
  constexpr std::size_t read_bytes = 1U << 16U;
  // The flag 8 says that a name follows the first ten bytes.
  const auto named = [&](const std::string& bytes, std::size_t letters) {
    std::string packed = gzipped(bytes).insert(10, std::string(letters, 'n') + '\0');
    packed[3] = 8;
    return packed;
  };
  const std::size_t least = named(images.substr(0, 9), 0).size();
  for (std::size_t end = read_bytes - 16; end < read_bytes + 16; ++end) {
    const std::string bytes = named(images.substr(0, 9), end - least) + named(images.substr(9), 4);
    BOOST_TEST(equal(required(read(bytes + "ignored")).pixels, {126, 127, 128, 129, 130, 131}));
  }
}

BOOST_AUTO_TEST_CASE(the_dimensions_give_the_shape) {
  BOOST_TEST((required(read(idx_bytes({2, 300}, 600))).shape == Shape{1, 1, 300}));
  BOOST_TEST((required(read(idx_bytes({2, 3, 4}, 24))).shape == Shape{3, 4, 1}));
  BOOST_TEST((required(read(idx_bytes({2, 3, 4, 5}, 120))).shape == Shape{3, 4, 5}));
}

BOOST_AUTO_TEST_CASE(a_file_cut_off_anywhere_is_refused) {
  BOOST_TEST(refuses_file(read(""), "is empty"));
  for (const std::string& whole : {images, gzipped(images)}) {
    for (std::size_t length = 1; length < whole.size(); ++length) {
      BOOST_TEST_INFO(length << " of " << whole.size() << " bytes");
      BOOST_TEST(refuses_file(read(whole.substr(0, length)), "is cut off"));
    }
  }
  labels.pop_back();
  BOOST_TEST(refuses_file(read(images), "1 of 2 values: " + (folder / "labels").string()));
}

BOOST_AUTO_TEST_CASE(a_header_that_lies_is_refused) {
  BOOST_TEST(refuses_file(read(idx_bytes({2, 3}, 7)), "more values than its header says"));
  BOOST_TEST(refuses_file(read(idx_bytes({2, 0, 3}, 6)), "holds no values"));
  BOOST_TEST(refuses_file(read(idx_bytes({1 << 20, 100, 100}, 6)), "6 of 10485760000 values"));
  BOOST_TEST(refuses_file(read(idx_bytes({UINT32_MAX, 1}, 6)), "limit"));
  // The product of these sizes wraps around to zero in 64 bits.
  BOOST_TEST(refuses_file(read(idx_bytes({1 << 16, 1 << 16, 1 << 16, 1 << 16}, 0)), "limit"));
}

BOOST_AUTO_TEST_CASE(a_wrong_checksum_is_noticed) {
  std::string packed = gzipped(images);
  packed[packed.size() - 8] ^= 1;
  BOOST_TEST(refuses_file(read(packed), "damaged gzip data"));
}

BOOST_AUTO_TEST_CASE(other_contents_are_named) {
  BOOST_TEST(refuses_file(read("<html>404</html>"), "not in the IDX format"));
  BOOST_TEST(refuses_file(read(labels), "does not hold images"));
  BOOST_TEST(refuses_file(read(idx_bytes({3, 2}, 6)), "3 images but 2 labels"));
  images[2] = 0x0D;
  BOOST_TEST(refuses_file(read(images), "other than unsigned bytes"));
}

BOOST_AUTO_TEST_CASE(unreadable_paths_are_named) {
  BOOST_TEST(refuses_file(read_idx(folder / "absent", folder), "No such file"));
  BOOST_TEST(refuses_file(read_idx(folder, folder), "Is a directory"));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace semisup::test
