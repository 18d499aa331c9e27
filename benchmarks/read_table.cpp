// Reads the table that it is given, and prints the seconds taken and the matrix's bytes.
#include <chrono>
#include <print>
#include <semisup/io/table.hpp>

int main(int count, char** arguments) {
  if (count != 2) return 2;
  const auto start = std::chrono::steady_clock::now();
  const auto table = semisup::read_table(arguments[1]);
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  if (!table) {
    std::println(stderr, "{}", table.error().message());
    return 1;
  }
  std::println("{:f} {:.0f}", taken.count(), 4.0 * table->rows() * table->schema.features);
}
