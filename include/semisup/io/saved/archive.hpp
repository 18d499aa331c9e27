#pragma once

#include <optional>
#include <semisup/core/eigen.hpp>
#include <semisup/io/saved/contents.hpp>
#include <semisup/io/saved/text_lines.hpp>
#include <semisup/io/text/messages.hpp>

// Moves values to and from a file's contents, under dotted names. Numbers and text go into the
// metadata and arrays into tensors. What is empty or unset is left out.
namespace semisup::saved {

/// A specialization lists a type's fields once for both directions, in
/// `fields(archive, value)`. A model's also names its `type`, and tells whether a model that was
/// read `fits(model, signature)`.
template <class T>
struct Format {};

template <class T>
concept Number = std::is_arithmetic_v<T> || std::is_enum_v<T>;

/// Enums and bools are saved as ints.
template <class T>
using Stored = std::conditional_t<std::is_enum_v<T> || std::same_as<T, bool>, int, T>;

/// A matrix that is not copied. Once read, it points into the contents.
struct BorrowedMatrix {
  const float* data{};
  Index rows{};
  Index columns{};

  [[nodiscard]] Index size() const { return rows * columns; }
};

/// Lengthens a dotted name for as long as it lives.
class NameScope {
 public:
  NameScope(std::string& name, std::string_view part) : name_{name}, before_{name.size()} {
    name.append(name.empty() ? "" : ".").append(part);
  }
  NameScope(const NameScope&) = delete;
  NameScope& operator=(const NameScope&) = delete;
  ~NameScope() { name_.resize(before_); }

 private:
  std::string& name_;
  std::size_t before_;
};

}  // namespace semisup::saved

namespace semisup {

/// Gathers a model for its file. Pass it on to write_model().
class ModelWriter {
 public:
  static constexpr bool reads = false;

  template <class T>
  void operator()(std::string_view name, const T& value) {
    const saved::NameScope scope{name_, name};
    put(value);
  }

  template <class T>
  void put(const T& value) {
    // One list of fields serves both directions, so it takes a mutable value; writing only reads.
    auto& same = const_cast<T&>(value);
    if constexpr (requires { value.write_to(*this); }) {
      value.write_to(*this);
    } else if constexpr (requires { saved::Format<T>::fields(*this, same); }) {
      if constexpr (requires { saved::Format<T>::type; }) {
        (*this)("type", std::string{saved::Format<T>::type});
      }
      saved::Format<T>::fields(*this, same);
    } else {
      static_assert(sizeof(T) == 0,
                    "semisup: this model cannot be saved; give it a member "
                    "write_to(ModelWriter&) const that calls write_model() on one of the "
                    "library's fitted models.");
    }
  }

  template <saved::Number T>
  void put(const T& number) {
    // The shortest digits that read back as the same bits.
    std::array<char, 32> digits{};
    std::to_chars(digits.data(), &digits.back(), static_cast<saved::Stored<T>>(number));
    contents_.metadata[name_] = digits.data();
  }

  void put(const std::string& text) {
    if (!text.empty()) contents_.metadata[name_] = saved::escaped(text);
  }

  void put(const std::vector<std::string>& texts) {
    std::string lines;
    for (const std::string& text : texts) lines += saved::escaped(text) + '\n';
    if (!lines.empty()) contents_.metadata[name_] = std::move(lines);
  }

  template <class T>
  void put(const std::optional<T>& value) {
    if (value) put(*value);
  }

  template <class T>
  void put(const std::vector<T>& values) {
    if constexpr (saved::TensorElement<T>) {
      put_tensor(values.data(), {std::ssize(values)}, values.size());
    } else if (!values.empty()) {
      (*this)("count", values.size());
      for (int at = 0; const T& value : values) (*this)(std::to_string(at++), value);
    }
  }

  void put(const saved::BorrowedMatrix& matrix) {
    put_tensor(matrix.data, {matrix.rows, matrix.columns}, static_cast<std::size_t>(matrix.size()));
  }

  void put(const Matrix& matrix) {
    put(saved::BorrowedMatrix{matrix.data(), matrix.rows(), matrix.cols()});
  }

  void fail(const Error& error) { status_ = error; }
  [[nodiscard]] const Status& status() const { return status_; }
  [[nodiscard]] const saved::Contents& contents() const { return contents_; }

 private:
  template <class T>
  void put_tensor(const T* values, std::vector<Index> shape, std::size_t count) {
    if (count == 0) return;
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(values);
    contents_.tensors[name_] = {
        std::string{saved::dtype_of<T>}, std::move(shape), {bytes, bytes + count * sizeof(T)}};
  }

  saved::Contents contents_;
  std::string name_;
  Status status_;
};

}  // namespace semisup

namespace semisup::saved {

struct NetworkBuilder;

/// Fills values that start out empty. It keeps the first mistake, and reads nothing after that.
class Reader {
 public:
  static constexpr bool reads = true;

  /// For contents that hold networks.
  const NetworkBuilder* networks{};

  Reader(const Contents& contents, std::filesystem::path path)
      : contents_{contents}, path_{std::move(path)}, unclaimed_{contents.file_bytes} {}

  [[nodiscard]] const Status& status() const { return status_; }

  void fail(const Error& error) {
    if (status_) status_ = error;
  }

  /// Tells whether all is well so far.
  bool require(bool condition, std::string_view otherwise) {
    if (!condition && status_) {
      const std::string part = name_.empty() ? "it" : "'" + detail::excerpt(name_, 120) + "'";
      fail(detail::file_error(path_, 0, "the file is inconsistent: ", part, " ", otherwise));
    }
    return static_cast<bool>(status_);
  }

  /// Call it before making room for `count` things that are not tensors. In a sound file they
  /// number fewer than its bytes.
  bool claim(std::uint64_t count) {
    if (!require(count <= unclaimed_, "claims more than the file holds")) return false;
    unclaimed_ -= count;
    return true;
  }

  template <class T>
  void operator()(std::string_view name, T& value) {
    // Models hold models, so this also bounds the recursion.
    constexpr std::size_t longest_name = 400;
    const NameScope scope{name_, name};
    if (require(name_.size() <= longest_name, "is nested too deeply")) get(value);
  }

  template <class T>
  void get(T& value) {
    Format<T>::fields(*this, value);
  }

  template <Number T>
  void get(T& number) {
    const std::string_view digits = text();
    Stored<T> value{};
    const auto [end, failure] = std::from_chars(digits.begin(), digits.end(), value);
    require(failure == std::errc{} && end == digits.end(), "is missing or not a number");
    number = static_cast<T>(value);
  }

  void get(std::string& value) { value = unescaped(text()); }

  void get(std::vector<std::string>& values) {
    for (std::string_view rest = text(); !rest.empty();)
      values.push_back(unescaped(take_line(rest)));
  }

  template <class T>
  void get(std::optional<T>& value) {
    if (has_parts() || contents_.metadata.contains(name_)) get(value.emplace());
  }

  template <class T>
  void get(std::vector<T>& values) {
    if constexpr (TensorElement<T>) {
      const Tensor* tensor = find<T>(1);
      const T* first = tensor != nullptr ? values_of<T>(*tensor) : nullptr;
      values.assign(first, first + (tensor != nullptr ? tensor->bytes.size() / sizeof(T) : 0));
    } else {
      std::optional<std::uint64_t> count;
      (*this)("count", count);
      if (!count || !claim(*count)) return;
      while (status_ && values.size() < *count) {
        const std::string number = std::to_string(values.size());
        (*this)(number, values.emplace_back());
      }
    }
  }

  void get(BorrowedMatrix& matrix) {
    if (const Tensor* tensor = find<float>(2)) {
      matrix = {values_of<float>(*tensor), tensor->shape[0], tensor->shape[1]};
    }
  }

  void get(Matrix& matrix) {
    BorrowedMatrix stored;
    get(stored);
    if (stored.size() > 0) matrix = Matrix::Map(stored.data, stored.rows, stored.columns);
  }

 private:
  [[nodiscard]] std::string_view text() const {
    const auto found = contents_.metadata.find(name_);
    return found != contents_.metadata.end() ? std::string_view{found->second} : "";
  }

  /// Every struct that can be optional has a number or a type among its parts.
  [[nodiscard]] bool has_parts() const {
    const std::string prefix = name_ + '.';
    const auto next = contents_.metadata.lower_bound(prefix);
    return next != contents_.metadata.end() && next->first.starts_with(prefix);
  }

  template <class T>
  const Tensor* find(std::size_t dimensions) {
    const auto found = contents_.tensors.find(name_);
    if (found == contents_.tensors.end()) return nullptr;
    const Tensor& tensor = found->second;
    const bool suits = tensor.dtype == dtype_of<T> && tensor.shape.size() == dimensions;
    return require(suits, "has the wrong type or number of dimensions") ? &tensor : nullptr;
  }

  template <class T>
  static const T* values_of(const Tensor& tensor) {
    return reinterpret_cast<const T*>(tensor.bytes.data());
  }

  const Contents& contents_;
  std::filesystem::path path_;
  std::uint64_t unclaimed_;
  std::string name_;
  Status status_;
};

/// One member of all records as one array, which keeps the header of a wide table short.
template <class Archive, class Record, class T>
void member_array(Archive& archive, std::string_view name, std::vector<Record>& records,
                  T Record::* member) {
  std::vector<Stored<T>> values;
  if constexpr (Archive::reads) {
    archive(name, values);
    if (records.empty()) records.resize(values.size());
    if (!archive.require(values.size() == records.size(), "has arrays of unequal length")) return;
    for (std::size_t at = 0; at < values.size(); ++at) {
      records[at].*member = static_cast<T>(std::move(values[at]));
    }
  } else {
    values.reserve(records.size());
    for (const Record& record : records) values.push_back(static_cast<Stored<T>>(record.*member));
    archive(name, values);
  }
}

template <>
struct Format<Shape> {
  template <class Archive>
  static void fields(Archive& archive, Shape& shape) {
    archive("height", shape.height);
    archive("width", shape.width);
    archive("channels", shape.channels);
    if constexpr (Archive::reads) archive.require(is_supported(shape), "is empty or too large");
  }
};

/// What a model is given, and must give.
struct Signature {
  Index inputs;
  bool sparse;
  Index outputs;
};

template <class T>
bool fits(const T& model, Signature signature) {
  return Format<T>::fits(model, signature);
}

/// Whether `numbers` rise, from 0 or more to below `limit`.
inline bool rise_below(std::span<const int> numbers, Index limit) {
  int previous = -1;
  for (const int number : numbers) {
    if (number <= std::exchange(previous, number)) return false;
  }
  return previous < limit;
}

/// Whether these can be a fit's classes().
inline bool are_classes(std::span<const int> numbers) {
  return numbers.size() >= 2 && rise_below(numbers, INT64_MAX);
}

}  // namespace semisup::saved
