#include <semisup/io/cifar.hpp>

#include "../support/files.hpp"
#include "image_bytes.hpp"

namespace semisup::test {
BOOST_FIXTURE_TEST_SUITE(cifar_tests, TemporaryFolder)

BOOST_AUTO_TEST_CASE(planes_become_pixels_and_batches_are_joined) {
  std::string marked = cifar_record(0);
  marked[1 + 1024 + 33] = 99;  // Green, one down and one across.
  const Images images = required(read_cifar10(
      std::array{write("a", cifar_record(9) + cifar_record(3)), write("b", gzipped(marked))}));
  BOOST_TEST((images.shape == Shape{32, 32, 3}));
  BOOST_TEST(equal(images.labels, {9, 3, 0}));
  BOOST_TEST_REQUIRE(images.pixels.size() == 3U * 3072);
  BOOST_TEST(
      equal(std::span{images.pixels}.subspan(2 * 3072 + 3 * 32, 6), {10, 20, 30, 10, 99, 30}));
}

BOOST_AUTO_TEST_CASE(bad_batches_are_named) {
  const auto read = [&](const std::string& bytes) {
    return read_cifar10(std::array{write("batch", bytes)});
  };
  const std::string two = cifar_record(1) + cifar_record(2);
  BOOST_TEST(refuses_file(read(""), "is empty"));
  BOOST_TEST(refuses_file(read(two.substr(0, 1)), "cut off in record 0"));
  BOOST_TEST(refuses_file(read(two.substr(0, two.size() - 1)), "cut off in record 1"));
  BOOST_TEST(refuses_file(read(two + cifar_record(10)), "record 2 has the label 10"));
  const std::string packed = gzipped(two);
  BOOST_TEST(refuses_file(read(packed.substr(0, packed.size() - 1)), "cut off inside its gzip"));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace semisup::test
