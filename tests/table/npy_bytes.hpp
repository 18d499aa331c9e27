#pragma once

#include <string>
#include <vector>

namespace semisup::test {

/// A .npy file whose header need not be true.
template <class T>
std::string npy_bytes(const std::string& type, const std::string& shape,
                      const std::vector<T>& values, const std::string& is_fortran = "False") {
  const std::string header =
      "{'descr': '" + type + "', 'fortran_order': " + is_fortran + ", 'shape': " + shape + ", }\n";
  return std::string{"\x93NUMPY\1"} + '\0' + static_cast<char>(header.size()) + '\0' + header +
         std::string{reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

}  // namespace semisup::test
