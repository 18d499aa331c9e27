#pragma once

#include <isa-l/crc.h>

#include <nlohmann/json.hpp>
#include <semisup/io/input_file.hpp>
#include <semisup/io/output_file.hpp>
#include <semisup/io/saved/contents.hpp>

// The container of models and checkpoints: a safetensors file with a version and a checksum.
namespace semisup::saved {

inline constexpr int format_version = 1;
/// The most that the safetensors library opens.
inline constexpr std::uint64_t max_header_bytes = 100'000'000;

/// The last tensor: the CRC-32 of all bytes before it.
inline constexpr char checksum_name[] = "checksum";

class Checksum {
 public:
  static constexpr Index size = 4;

  void add(std::string_view bytes) {
    value_ =
        crc32_gzip_refl(value_, reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
  }

  [[nodiscard]] std::string bytes() const { return {reinterpret_cast<const char*>(&value_), size}; }

 private:
  std::uint32_t value_{};
};

/// `kind` is "model" or "checkpoint". The file appears whole or not at all.
inline Status write_contents(const std::filesystem::path& path, std::string_view kind,
                             const Contents& contents) {
  nlohmann::json header;
  nlohmann::json& metadata = header["__metadata__"] = contents.metadata;
  metadata["semisup"] = kind;
  metadata["version"] = std::to_string(format_version);
  std::uint64_t end = 0;
  const auto place = [&](const std::string& name, const Tensor& tensor, std::uint64_t bytes) {
    header[name] = {
        {"dtype", tensor.dtype}, {"shape", tensor.shape}, {"data_offsets", {end, end + bytes}}};
    end += bytes;
  };
  std::vector<std::string_view> parts(2);
  // Doubles go first, so that every tensor is aligned for readers that map the file.
  for (const bool doubles : {true, false}) {
    for (const auto& [name, tensor] : contents.tensors) {
      if ((tensor.dtype == dtype_of<double>) != doubles) continue;
      place(name, tensor, tensor.bytes.size());
      parts.push_back(detail::as_text(tensor.bytes));
    }
  }
  place(checksum_name, {"U8", {Checksum::size}}, Checksum::size);

  std::string text = header.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  const auto length = round_up<std::uint64_t>(text.size(), 8);
  if (length > max_header_bytes) {
    return detail::file_error(path, 0, "the ", kind, "'s names and words take ", length,
                              " bytes, and safetensors allows ", max_header_bytes);
  }
  text.resize(length, ' ');
  parts[0] = {reinterpret_cast<const char*>(&length), sizeof length};
  parts[1] = text;

  Result<OutputFile> file = OutputFile::create(path);
  SEMISUP_TRY(file);
  Checksum checksum;
  for (const std::string_view part : parts) {
    for (std::size_t at = 0; at < part.size(); at += OutputFile::large_piece) {
      const std::string_view piece = part.substr(at, OutputFile::large_piece);
      checksum.add(piece);
      file->write(piece);
    }
  }
  file->write(checksum.bytes());
  return std::move(*file).commit();
}

/// Memory grows only as bytes arrive, so a header that claims too much costs nothing.
class ContentsReader {
 public:
  static Result<Contents> read(const std::filesystem::path& path, std::string_view kind) {
    Result<InputFile> file = InputFile::open(path);
    SEMISUP_TRY(file);
    ContentsReader reader{path, kind, std::move(*file)};
    SEMISUP_TRY(reader.read_header());
    SEMISUP_TRY(reader.check_version());
    SEMISUP_TRY(reader.read_tensors());
    SEMISUP_TRY(reader.check_end());
    return std::move(reader.contents_);
  }

 private:
  using Json = nlohmann::json;

  struct Extent {
    std::uint64_t bytes;
    Tensor* tensor;
  };

  ContentsReader(std::filesystem::path path, std::string_view kind, InputFile file)
      : path_{std::move(path)}, kind_{kind}, file_{std::move(file)} {}

  template <class... Parts>
  [[nodiscard]] Error refusal(const Parts&... cause) const {
    return detail::file_error(path_, 0, cause...);
  }
  [[nodiscard]] Error foreign() const { return refusal("this is not a semisup ", kind_); }
  template <class... Parts>
  [[nodiscard]] Error damaged(const Parts&... cause) const {
    return refusal("the file is damaged or was altered: ", cause...);
  }

  Status take(std::vector<std::uint8_t>& bytes, std::uint64_t count) {
    const Result<std::uint64_t> got = file_.append_to(bytes, count);
    SEMISUP_TRY(got);
    contents_.file_bytes += *got;
    if (*got == count) return {};
    return refusal("the file is cut off after ", contents_.file_bytes, " bytes");
  }

  Status take_summed(std::vector<std::uint8_t>& bytes, std::uint64_t count) {
    SEMISUP_TRY(take(bytes, count));
    checksum_.add(detail::as_text(bytes));
    return {};
  }

  Status read_header() {
    std::uint64_t length = 0;
    std::vector<std::uint8_t> bytes;
    SEMISUP_TRY(take_summed(bytes, sizeof length));
    std::memcpy(&length, bytes.data(), sizeof length);
    if (length > max_header_bytes) return foreign();
    bytes.clear();
    SEMISUP_TRY(take_summed(bytes, length));
    const Json header = Json::parse(detail::as_text(bytes), nullptr, false);
    if (!header.is_object()) return damaged("its header is not a JSON object");
    for (const auto& [name, entry] : header.get_ref<const Json::object_t&>()) {
      const bool understood =
          entry.is_object() &&
          (name == "__metadata__" ? add_metadata(entry) : add_tensor(name, entry));
      if (!understood) bad_entry_ = name;
    }
    return {};
  }

  bool add_metadata(const Json& entries) {
    for (const auto& [name, text] : entries.get_ref<const Json::object_t&>()) {
      if (!text.is_string()) return false;
      contents_.metadata[name] = text.get_ref<const std::string&>();
    }
    return true;
  }

  /// Empty unless `key` names an array of numbers from 0 to 2^62.
  static std::vector<Index> numbers_at(const Json& entry, const char* key) {
    const auto found = entry.find(key);
    if (found == entry.end() || !found->is_array()) return {};
    std::vector<Index> numbers;
    for (const Json& number : *found) {
      if (!number.is_number_unsigned() || number.get<std::uint64_t>() >> 62U != 0) return {};
      numbers.push_back(number.get<Index>());
    }
    return numbers;
  }

  bool add_tensor(const std::string& name, const Json& entry) {
    const auto dtype = entry.find("dtype");
    if (dtype == entry.end() || !dtype->is_string()) return false;
    Tensor& tensor = contents_.tensors[name] = {dtype->get_ref<const std::string&>(),
                                                numbers_at(entry, "shape")};
    const std::vector<Index> offsets = numbers_at(entry, "data_offsets");
    if (offsets.size() != 2 || tensor.shape.empty()) return false;
    Index bytes = tensor.dtype == "U8" ? 1 : (tensor.dtype == dtype_of<double> ? 8 : 4);
    for (const Index side : tensor.shape) {
      if (side < 1 || side > INT64_MAX / bytes) return false;
      bytes *= side;
    }
    return offsets[1] - offsets[0] == bytes &&
           extents_.try_emplace(offsets[0], Extent{static_cast<std::uint64_t>(bytes), &tensor})
               .second;
  }

  /// This comes first, since a later version may change everything else.
  Status check_version() {
    const std::string& kind = contents_.metadata["semisup"];
    const std::string& text = contents_.metadata["version"];
    if (kind.empty()) return foreign();
    if (kind != kind_) {
      return refusal("this is a semisup ", detail::excerpt(kind, 20), ", not a ", kind_);
    }
    std::uint64_t version = 0;
    std::from_chars(text.data(), text.data() + text.size(), version);
    if (version == 0) return damaged("it has no version");
    if (version <= format_version) return {};
    return refusal("the file is from a newer version of semisup: it has format ", version,
                   ", and this version reads up to ", format_version);
  }

  Status read_tensors() {
    if (bad_entry_)
      return damaged("the header's entry ", detail::in_quotes(*bad_entry_), " is wrong");
    const auto sum = contents_.tensors.find(checksum_name);
    if (sum == contents_.tensors.end() || extents_.rbegin()->second.tensor != &sum->second) {
      return damaged("it does not end with a checksum");
    }
    const std::uint64_t start = contents_.file_bytes;
    for (const auto& [offset, extent] : extents_) {
      if (start + static_cast<std::uint64_t>(offset) != contents_.file_bytes) {
        return damaged("its tensors overlap or leave gaps");
      }
      SEMISUP_TRY(extent.tensor == &sum->second ? take(extent.tensor->bytes, extent.bytes)
                                                : take_summed(extent.tensor->bytes, extent.bytes));
    }
    return {};
  }

  Status check_end() {
    const auto sum = contents_.tensors.extract(checksum_name);
    if (detail::as_text(sum.mapped().bytes) != checksum_.bytes()) {
      return damaged("its checksum does not match");
    }
    const Result<std::uint64_t> more = file_.append_to(sum.mapped().bytes, 1);
    SEMISUP_TRY(more);
    return *more == 0 ? Status{} : damaged("it goes on after its checksum");
  }

  std::filesystem::path path_;
  std::string_view kind_;
  InputFile file_;
  Checksum checksum_;
  Contents contents_;
  /// By offset.
  std::map<Index, Extent> extents_;
  std::optional<std::string> bad_entry_;
};

}  // namespace semisup::saved
