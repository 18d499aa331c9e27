#include <stb_image_write.h>

#include <semisup/io/data_kind.hpp>
#include <semisup/io/image_folder.hpp>

#include "tables.hpp"

namespace semisup::test {

struct PictureFiles : TemporaryFolder {
  /// A picture in one color, which has 1 to 4 channels.
  void paint(const std::string& name, const std::vector<std::uint8_t>& color, int width = 1,
             int height = 1) const {
    std::vector<std::uint8_t> pixels;
    for (int k = 0; k < width * height; ++k)
      pixels.insert(pixels.end(), color.begin(), color.end());
    const std::filesystem::path path = folder / name;
    create_directories(path.parent_path());
    const auto channels = static_cast<int>(color.size());
    BOOST_TEST_REQUIRE(
        (name.ends_with(".png")
             ? stbi_write_png(path.c_str(), width, height, channels, pixels.data(), 0)
             : stbi_write_jpg(path.c_str(), width, height, channels, pixels.data(), 100)));
  }
};

BOOST_FIXTURE_TEST_SUITE(image_folder, PictureFiles)

BOOST_AUTO_TEST_CASE(folders_name_the_classes_in_bytewise_order) {
  paint("dog/b.png", {1});
  paint("dog/Z.png", {2});
  paint("cat/old/a.png", {3});
  paint("Unlabeled/a.png", {4});
  paint("loose.png", {5});
  paint("dog/.hidden.png", {6});
  write("dog/c.webp", "");
  const ImageFolder read = required(read_image_folder(folder)).train;
  BOOST_TEST(joined(read.ids) == "Unlabeled/a.png;cat/old/a.png;dog/Z.png;dog/b.png;loose.png;");
  BOOST_TEST(labels_of(read) == "_ cat dog dog _");
  BOOST_TEST(equal(read.pixels, {4, 3, 2, 1, 5}));
  BOOST_TEST(notes(read, "Left out 'dog/c.webp'"));
  BOOST_TEST((find_data_kind(folder) == DataKind::image_folder));
}

BOOST_AUTO_TEST_CASE(mixed_pictures_get_one_shape) {
  paint("a/1.png", {90}, 100, 70);
  paint("a/2.JPG", {200, 100, 50}, 20, 50);
  paint("b/3.png", {0, 0, 255, 51}, 3, 3);
  BOOST_TEST((required(read_image_folder(folder)).train.shape == Shape{32, 32, 3}));
  const ImageFolder read = required(read_image_folder(folder, {.height = 1, .width = 2})).train;
  BOOST_TEST((read.samples().shape == Shape{1, 2, 3}));
  BOOST_TEST(near(
      widened(read.pixels),
      {90, 90, 90, 90, 90, 90, 200, 100, 50, 200, 100, 50, 204, 204, 255, 204, 204, 255}, 0.01));
  BOOST_TEST(notes(read, "Resized 3 pictures to 1x2"));
  BOOST_TEST(refuses_option(read_image_folder(folder, {.height = 8}), "sides of 1 to 4096"));
}

BOOST_AUTO_TEST_CASE(a_test_part_and_later_pictures_keep_shape_and_classes) {
  paint("train/cat/1.png", {1}, 2, 1);
  paint("train/dog/1.png", {2}, 2, 1);
  paint("unlabeled/batch/1.png", {3}, 2, 1);
  paint("val/dog/1.png", {4});
  paint("test/dog/1.png", {50, 50, 50}, 9, 9);
  const ImageFolderSet set = required(read_image_folder(folder));
  BOOST_TEST(labels_of(set.train) == "cat dog _");
  BOOST_TEST(notes(set.train, "Left out 'val'"));
  const ImageFolder later =
      required(read_image_folder_like(folder / "test", set.train.shape, set.train.class_names));
  for (const ImageFolder& read : {set.test.value_or(ImageFolder{}), later}) {
    BOOST_TEST(equal(read.pixels, {50, 50}));
    BOOST_TEST((read.labels == std::vector<Label>{1}));
  }
}

BOOST_AUTO_TEST_CASE(a_bad_picture_is_named) {
  BOOST_TEST(refuses_file(read_image_folder(folder), "no PNG or JPEG files"));
  paint("a/1.png", {9}, 40, 40);
  paint("a/2.jpg", {9, 99, 9}, 200, 200);
  const std::string png = bytes_of(folder / "a/1.png");
  const std::string jpeg = bytes_of(folder / "a/2.jpg");
  for (const auto& [bytes, cause] : std::vector<std::pair<std::string, std::string>>{
           {"<html>", "this is not a PNG or JPEG"},
           {png.substr(0, png.size() - 20), "the picture is damaged"},
           {jpeg.substr(0, jpeg.size() - 200), "the picture is damaged"},
           {std::string{png}.replace(16, 8, {0, 0, 32, 0, 0, 0, 32, 0}),
            "the header claims 8192 x 8192"}}) {
    write("a/3.png", bytes);
    BOOST_TEST(refuses_file(read_image_folder(folder), "a/3.png: " + cause));
  }
  create_directory_symlink(folder, folder / "a/loop");
  BOOST_TEST(refuses_file(read_image_folder(folder), "nested more than 16 deep"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::test
