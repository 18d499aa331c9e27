#include <sys/resource.h>

#include <csignal>
#include <semisup/io/label_file.hpp>

#include "tables.hpp"

namespace semisup::test {

/// While it lives, a write past `bytes` fails as it would on a full disk.
class FileSizeLimit {
 public:
  explicit FileSizeLimit(rlim_t bytes) : handler_{std::signal(SIGXFSZ, SIG_IGN)} {
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit limit{bytes, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  ~FileSizeLimit() {
    setrlimit(RLIMIT_FSIZE, &before_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  void (*handler_)(int);
  rlimit before_{};
};

BOOST_FIXTURE_TEST_SUITE(output, TemporaryFolder)

BOOST_AUTO_TEST_CASE(written_labels_stay_text_in_a_spreadsheet) {
  const std::vector<std::string> classes{"=1+1", "-1", "+1", "<script>"};
  const std::vector<std::string> ids{"@a", "b,\"c\"", "-2+3", " =d", "e"};
  const std::vector<RowLabel> rows{{0, 1, LabelSource::given},
                                   {1, 0.75F, LabelSource::inferred},
                                   {2, 0.5F, LabelSource::unreached},
                                   {3, not_a_number, LabelSource::given},
                                   {unlabeled, 0.25F, LabelSource::abstained}};
  BOOST_TEST(succeeds(write_label_file(folder / "out.csv", rows, classes, ids)));
  BOOST_TEST(bytes_of(folder / "out.csv") ==
             "row,id,label,confidence,source\n"
             "0,'@a,'=1+1,1,given\n"
             "1,\"b,\"\"c\"\"\",-1,0.75,inferred\n"
             "2,'-2+3,+1,0.5,unreached\n"
             "3,' =d,<script>,,given\n"
             "4,e,,0.25,abstained\n");
  BOOST_TEST(refuses_data(write_label_file(folder / "bad.csv", rows, {}), "has no name"));
  BOOST_TEST(!exists(folder / "bad.csv"));
}

BOOST_AUTO_TEST_CASE(a_failed_write_leaves_the_old_file_and_nothing_else) {
  const std::filesystem::path path = write("out", "old");
  // The first fails when it is flushed, the second when it is written.
  for (const std::size_t bytes : {100U, 100'000U}) {
    const Status written = [&] {
      const FileSizeLimit limit{10};
      return write_file(path, std::string(bytes, 'x'));
    }();
    BOOST_TEST(refuses_file(written, "out: cannot be written"));
  }
  BOOST_TEST(bytes_of(path) == "old");
  BOOST_TEST(std::distance(std::filesystem::directory_iterator{folder}, {}) == 1);
}

BOOST_AUTO_TEST_CASE(replacing_keeps_links_and_permissions) {
  const std::filesystem::path path = write("out", "old");
  permissions(path, std::filesystem::perms::owner_all);
  create_symlink(path, folder / "link");
  BOOST_TEST(succeeds(write_file(folder / "link", "new")));
  BOOST_TEST(bytes_of(path) == "new");
  BOOST_TEST((status(path).permissions() == std::filesystem::perms::owner_all));
}

BOOST_AUTO_TEST_CASE(outputs_are_checked_in_advance) {
  const std::vector inputs{write("data.csv", "x")};
  create_hard_link(inputs[0], folder / "alias.csv");
  BOOST_TEST(succeeds(check_output(folder / "new.csv", false, inputs)));
  BOOST_TEST(!exists(folder / "new.csv"));
  BOOST_TEST(refuses_file(check_output(write("old.csv", "x"), false, inputs), "--overwrite"));
  BOOST_TEST(succeeds(check_output(folder / "old.csv", true, inputs)));
  BOOST_TEST(refuses_file(check_output(folder / "alias.csv", true, inputs), "is an input"));
  BOOST_TEST(refuses_file(check_output(folder / "absent/new.csv", true), "cannot be written"));
  BOOST_TEST(refuses_file(check_output(folder, true), "cannot be written"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace semisup::test
