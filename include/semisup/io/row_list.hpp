#pragma once

#include <semisup/io/text/numbers.hpp>
#include <semisup/io/text/text_file.hpp>

namespace semisup {

/// Reads row numbers from 0 to `rows` - 1, set apart by line ends, spaces or commas, in the file's
/// order. A comment starts with '#'. A repeated row is an error, since it would be scored twice.
inline Result<std::vector<int>> read_row_list(const std::filesystem::path& path, int rows) {
  using namespace detail;
  Result<TextFile> file = TextFile::open(path);
  SEMISUP_TRY(file);
  std::vector<int> list;
  std::vector<bool> is_listed(static_cast<std::size_t>(larger(rows, 0)));
  for (std::string_view line; file->next(line);) {
    std::string spaced{line.substr(0, line.find('#'))};
    std::ranges::replace(spaced, ',', ' ');
    for (std::string_view rest = trimmed(spaced); !rest.empty();) {
      const std::string_view token = take_token(rest);
      const std::optional<std::int64_t> row = whole_number(token);
      if (!row) return file->error(in_quotes(token), " is not a row number");
      if (*row < 0 || *row >= rows) {
        return file->error("there is no row ", *row, "; the data's rows are 0 to ", rows - 1);
      }
      if (is_listed[static_cast<std::size_t>(*row)])
        return file->error("row ", *row, " is listed twice");
      is_listed[static_cast<std::size_t>(*row)] = true;
      list.push_back(static_cast<int>(*row));
    }
  }
  SEMISUP_TRY(file->status());
  if (list.empty()) return file_error(path, 0, "the file lists no rows");
  return list;
}

}  // namespace semisup
