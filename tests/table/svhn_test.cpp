#include <matio.h>

#include <semisup/io/data_kind.hpp>
#include <semisup/io/svhn.hpp>

#include "tables.hpp"

namespace semisup::test {

struct SvhnFiles : TemporaryFolder {
  /// Two images, black but for a 9 at line 1, column 2, channel 1 of the second.
  std::filesystem::path write_svhn(const std::string& name, std::vector<double> labels,
                                   matio_compression compression) const {
    std::vector<std::uint8_t> pixels(2 * 3072);
    pixels[1 + 32 * (2 + 32 * (1 + 3 * 1))] = 9;
    std::array<std::size_t, 4> x_sizes{32, 32, 3, 2};
    std::array<std::size_t, 2> y_sizes{labels.size(), 1};
    mat_t* file = Mat_CreateVer((folder / name).c_str(), nullptr, MAT_FT_MAT5);
    // X goes last, so that cutting the file does not just remove y.
    for (matvar_t* variable :
         {Mat_VarCreate("y", MAT_C_DOUBLE, MAT_T_DOUBLE, 2, y_sizes.data(), labels.data(), 0),
          Mat_VarCreate("X", MAT_C_UINT8, MAT_T_UINT8, 4, x_sizes.data(), pixels.data(), 0)}) {
      Mat_VarWrite(file, variable, compression);
      Mat_VarFree(variable);
    }
    Mat_Close(file);
    return folder / name;
  }
};

BOOST_FIXTURE_TEST_SUITE(svhn, SvhnFiles)

BOOST_AUTO_TEST_CASE(pixels_are_reordered_and_ten_is_zero) {
  write_svhn("train_32x32.mat", {10, 3}, MAT_COMPRESSION_ZLIB);
  write_svhn("test_32x32.mat", {1, 2}, MAT_COMPRESSION_NONE);
  BOOST_TEST((find_data_kind(folder) == DataKind::svhn_set));
  const ImageSet set = required(read_svhn_set(folder));
  BOOST_TEST(equal(set.train.labels, {0, 3}));
  BOOST_TEST(set.train.pixels.at(3072 + (1 * 32 + 2) * 3 + 1) == 9);
  const Images test = set.test.value_or(Images{});
  BOOST_TEST(equal(test.labels, {1, 2}));
  BOOST_TEST((test.pixels == set.train.pixels));
}

BOOST_AUTO_TEST_CASE(other_variables_are_skipped_and_labels_may_be_bytes) {
  for (const auto compression : {MAT_COMPRESSION_ZLIB, MAT_COMPRESSION_NONE}) {
    std::vector<std::uint8_t> values(3072, 7);
    std::array<std::size_t, 3> x_sizes{32, 32, 3};
    std::array<std::size_t, 2> one{1, 1};
    std::array<std::size_t, 2> text{1, 11};
    mat_t* file = Mat_CreateVer((folder / "a.mat").c_str(), nullptr, MAT_FT_MAT5);
    for (matvar_t* variable :
         {Mat_VarCreate("a_long_name", MAT_C_CHAR, MAT_T_UINT8, 2, text.data(), values.data(), 0),
          Mat_VarCreate("X", MAT_C_UINT8, MAT_T_UINT8, 3, x_sizes.data(), values.data(), 0),
          Mat_VarCreate("y", MAT_C_DOUBLE, MAT_T_UINT8, 2, one.data(), values.data(), 0)}) {
      Mat_VarWrite(file, variable, compression);
      Mat_VarFree(variable);
    }
    Mat_Close(file);
    const Images images = required(read_svhn(folder / "a.mat"));
    BOOST_TEST(equal(images.labels, {7}));
    BOOST_TEST((images.pixels == values));
  }
}

BOOST_AUTO_TEST_CASE(faults_and_lying_headers_are_named) {
  BOOST_TEST(refuses_file(read_svhn(write("a.mat", "text")), "not a MATLAB file"));
  BOOST_TEST(refuses_file(read_svhn(write_svhn("a.mat", {1, 11}, MAT_COMPRESSION_NONE)),
                          "label of row 1"));
  BOOST_TEST(refuses_file(read_svhn(write_svhn("a.mat", {1}, MAT_COMPRESSION_NONE)),
                          "each of the 2 images"));
  for (const auto compression : {MAT_COMPRESSION_ZLIB, MAT_COMPRESSION_NONE}) {
    const std::string whole = bytes_of(write_svhn("a.mat", {1, 2}, compression));
    BOOST_TEST(
        refuses_file(read_svhn(write("cut.mat", whole.substr(0, whole.size() - 12))), "cut off"));
  }
  std::string altered = bytes_of(write_svhn("b.mat", {1, 2}, MAT_COMPRESSION_ZLIB));
  ++altered.back();
  BOOST_TEST(refuses_file(read_svhn(write("b.mat", altered)), "variable is damaged"));
  std::string lying = bytes_of(folder / "a.mat");
  lying[lying.find({3, 0, 0, 0, 2}) + 6] = 1;
  BOOST_TEST(refuses_file(read_svhn(write("a.mat", lying)), "X claims 65538 images"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::test
