#pragma once

#include <semisup/io/table/types.hpp>

namespace semisup {

struct ReadOptions {
  /// Its `unlabeled_values` and `class_values` apply to the names of image folders too.
  TableOptions table{};
  /// For image folders; as in ImageFolderOptions.
  int image_height{};
  int image_width{};
  /// Reads each row of a table as an image or a sensor window.
  std::optional<Shape> row_shape{};
};

}  // namespace semisup
