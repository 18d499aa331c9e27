#include <semisup/data/channel_statistics.hpp>
#include <semisup/io/image_set.hpp>

#include "../support/files.hpp"
#include "image_bytes.hpp"

namespace semisup::test {
BOOST_FIXTURE_TEST_SUITE(image_set_tests, TemporaryFolder)

std::vector<int> test_labels(const ImageSet& set) {
  return set.test ? set.test->labels : std::vector<int>{};
}

BOOST_AUTO_TEST_CASE(idx_images_are_paired_with_their_labels_packed_or_not) {
  const auto train = write("train-images-idx3-ubyte", idx_bytes({2, 2, 2}, 8));
  write("train-images-idx3-ubyte.gz", "gives way to its unpacked copy");
  write("._train-images-idx3-ubyte", "left by an archiver");
  write("train-labels-idx1-ubyte.gz", gzipped(idx_bytes({2}, 2)));
  write("t10k-images.idx3-ubyte.gz", gzipped(idx_bytes({1, 2, 2}, 4)));
  write("t10k-labels.idx1-ubyte", idx_bytes({1}, 1, 7));
  const ImageSet set = required(read_image_set(folder));
  BOOST_TEST(equal(set.train.labels, {0, 1}));
  BOOST_TEST(equal(test_labels(set), {7}));
  BOOST_TEST(!required(read_image_set(train)).test);
}

BOOST_AUTO_TEST_CASE(cifar_batches_are_read_in_order) {
  write("data_batch_2.bin", cifar_record(2));
  write("data_batch_1.bin", cifar_record(1));
  write("test_batch.bin", cifar_record(3));
  write("batches.meta.txt", "airplane");
  const ImageSet set = required(read_image_set(folder));
  BOOST_TEST(equal(set.train.labels, {1, 2}));
  BOOST_TEST(equal(test_labels(set), {3}));
}

BOOST_AUTO_TEST_CASE(unusable_folders_are_named) {
  BOOST_TEST(refuses_file(read_image_set(folder / "absent"), "No such file"));
  BOOST_TEST(refuses_file(read_image_set(write("notes.txt", "")), "expected IDX images"));
  BOOST_TEST(refuses_file(read_image_set(folder), "no IDX images or CIFAR-10 batches"));
  write("a-images-idx3-ubyte", idx_bytes({1, 1, 1}, 1));
  BOOST_TEST(refuses_file(read_image_set(folder), "a-labels-idx1-ubyte"));
  write("b-images-idx3-ubyte", idx_bytes({1, 1, 1}, 1));
  BOOST_TEST(refuses_file(read_image_set(folder), "more than one data set"));
}

/// On a scale from 0 to 1, as they are usually quoted.
Values channel_means(const Images& images) {
  std::vector<ChannelStatistics> channels(static_cast<std::size_t>(images.shape.channels));
  measure_channels(images.samples(), channels.data());
  Values means;
  for (const ChannelStatistics& channel : channels) means.push_back(channel.mean / 255);
  return means;
}

BOOST_AUTO_TEST_CASE(mnist_has_its_known_figures, *needs_real_data("mnist")) {
  const ImageSet set = required(read_image_set(real_data("mnist")));
  BOOST_TEST_REQUIRE(set.train.rows() == 60'000);
  BOOST_TEST(test_labels(set).size() == 10'000U);
  BOOST_TEST(equal(std::span{set.train.labels}.first(5), {5, 0, 4, 1, 9}));
  BOOST_TEST(near(channel_means(set.train), {0.1307}, 1e-4));
}

BOOST_AUTO_TEST_CASE(cifar10_has_its_known_figures, *needs_real_data("cifar10")) {
  const ImageSet set = required(read_image_set(real_data("cifar10")));
  BOOST_TEST(set.train.rows() == 50'000);
  BOOST_TEST(std::ranges::count(test_labels(set), 9) == 1000);
  BOOST_TEST(near(channel_means(set.train), {0.4914, 0.4822, 0.4465}, 1e-4));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace semisup::test
