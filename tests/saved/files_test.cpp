#include "fixtures.hpp"

namespace semisup::test::saving {

inline std::string replaced(std::string bytes, std::string_view old, std::string_view now) {
  return bytes.replace(bytes.find(old), old.size(), now);
}

inline std::string with_length(const std::string& header) {
  const std::uint64_t length = header.size();
  return std::string{reinterpret_cast<const char*>(&length), sizeof length} + header;
}

BOOST_FIXTURE_TEST_CASE(a_cut_or_altered_model_is_refused, TemporaryFolder) {
  const std::string whole = bytes_of(fixture("labels-only"));
  const auto load = [&](const std::string& bytes) { return load_model(write("model", bytes)); };
  for (std::size_t at = 0; at < whole.size(); at += at < 8 ? 1 : 3) {
    BOOST_TEST_INFO_SCOPE(at);
    BOOST_TEST(refuses_file(load(whole.substr(0, at)), "model: the file is cut off"));
    std::string altered = whole;
    altered[at] = static_cast<char>(altered[at] ^ (1 << at % 8));
    BOOST_TEST(refuses_file(load(altered), at + 100 > whole.size() ? "checksum" : ""));
  }
  BOOST_TEST(refuses_file(load(replaced(whole, "labels-only", "labels-ONLY")), "altered"));
  BOOST_TEST(refuses_file(load(whole + '\0'), "goes on after"));
  BOOST_TEST(succeeds(load(gzipped(whole))));
}

BOOST_FIXTURE_TEST_CASE(other_files_are_refused_by_name, TemporaryFolder) {
  const auto load = [&](const std::string& bytes) { return load_model(write("model", bytes)); };
  const std::string newer =
      replaced(bytes_of(fixture("saas")), R"("version":"1")", R"("version":"2")");
  BOOST_TEST(refuses_file(load(newer), "newer version of semisup: it has format 2"));
  BOOST_TEST(refuses_file(load("x,y,label\n1,2,cat\n"), "not a semisup model"));
  BOOST_TEST(refuses_file(load(with_length(R"({"__metadata__":{"format":"pt"}})")),
                          "not a semisup model"));
  BOOST_TEST(refuses_file(load(with_length(std::string(100'000, '['))), "not a JSON object"));
  BOOST_TEST(refuses_file(load_model(fixture("checkpoint")), "checkpoint, not a model"));
  BOOST_TEST(refuses_file(load_model(folder / "none"), "cannot be opened"));
  BOOST_TEST(refuses_file(load_model(folder), "cannot be read"));
}

// Making room for any of these claims would end the program.
BOOST_FIXTURE_TEST_CASE(claims_beyond_the_file_take_no_memory, Forger) {
  const std::string header = R"({"__metadata__":{"semisup":"model","version":"1"},
    "a":{"dtype":"F32","shape":[1000000000000000],"data_offsets":[0,4000000000000000]},
    "checksum":{"dtype":"U8","shape":[4],"data_offsets":[4000000000000000,4000000000000004]}})";
  BOOST_TEST(refuses_file(load_model(write("model", with_length(header))), "cut off"));
  const auto many = [](saved::Contents& file) {
    file.metadata.at("fit.model.clusterings.0.local.count") = "4000000000000000";
  };
  BOOST_TEST(refuses_file(load_model(forged("k-means", many)), "claims more than the file holds"));
}

BOOST_FIXTURE_TEST_CASE(an_inconsistent_model_is_refused_despite_its_checksum, Forger) {
  struct Change {
    std::string model;
    std::string name;
    std::string value;
    std::string cause{"do not fit together"};
  };
  for (const Change& change : std::vector<Change>{
           {"saas", "fit.layers.1.input", "2"},
           {"saas", "fit.layers.1.operation", "9", "'fit.layers.1'"},
           {"saas", "fit.layers.1.pool_width", "0"},
           {"saas", "fit.layers.0.shape.channels", "5"},
           {"saas", "fit.layers.count", "3"},
           {"saas", "fit.batch", "0"},
           {"saas", "fit.batch", "1.5", "'fit.batch' is missing or not a number"},
           {"saas", "class_names", "a\nb\n", "a class without a name"},
           {"residual", "fit.layers.0.vertical.stride", "0", "window"},
           {"residual", "fit.layers.0.addend", "0"},
           {"residual", "fit.shape.height", "2000000000", "too large"},
           {"labels-only", "fit.type", "linear", "unknown type 'linear'"},
           {"labels-only", "fit.model.fitted.type", "forest", "unknown type 'forest'"},
           {"labels-only", "fit.model.class_count", "2"},
           {"labels-only", "fit.scaler.shape.channels", "5", "'fit.scaler'"},
           {"labels-only", "fit.scaler.views.0.empty_column", "9", "'fit.scaler'"},
           {"k-means", "fit.model.clusterings.0.local.count", "3"},
           {"em-tied", "fit.model.per_class", "3"},
           {"spreading", "fit.scaler.sparse", "1"},
           {"spreading", "fit.model.search.neighbors", "0", "not a neighbor search"},
           {"spreading-sparse", "fit.model.search.points.width", "2", "not a sparse matrix"},
           {"smoothing-sparse", "fit.model.max_entries", "-1"},
       }) {
    const auto apply = [&](saved::Contents& file) { file.metadata[change.name] = change.value; };
    BOOST_TEST_INFO(change.name);
    BOOST_TEST(refuses_file(load_model(forged(change.model, apply)), change.cause));
  }

  for (const char* name : {"fit.classes", "fit.scaler.view", "fit.model.first.columns",
                           "fit.model.second.learned.present"}) {
    const auto apply = [&](saved::Contents& file) { set_element(file.tensors.at(name), 0, 77); };
    BOOST_TEST_INFO(name);
    BOOST_TEST(refuses_file(load_model(forged("co-training", apply)), "inconsistent"));
  }
}

BOOST_FIXTURE_TEST_CASE(no_tensor_of_a_model_may_be_short, Forger) {
  for (const char* model : {"residual", "co-training", "gaussian-clusters", "em-diagonal",
                            "tsvm-rbf", "smoothing", "spreading-sparse"}) {
    const saved::Contents whole = required(saved::ContentsReader::read(fixture(model), "model"));
    for (const auto& entry : whole.tensors) {
      const std::string& name = entry.first;
      if (entry.second.shape[0] == 1) continue;
      const auto drop_last_row = [&](saved::Contents& file) {
        saved::Tensor& tensor = file.tensors.at(name);
        const auto rows = static_cast<std::size_t>(tensor.shape[0]--);
        tensor.bytes.resize(tensor.bytes.size() / rows * (rows - 1));
      };
      BOOST_TEST_INFO(model << ' ' << name);
      BOOST_TEST(refuses_file(load_model(forged(model, drop_last_row)), "inconsistent"));
    }
  }
}

}  // namespace semisup::test::saving
