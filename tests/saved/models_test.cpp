#include "fixtures.hpp"

namespace semisup::test::saving {

inline ClassicalFit<LinearModel> plain_fit() {
  const Scaler scaler{.columns = {Scaler::Column{}}, .views = {Scaler::View{}}};
  return ClassicalFit<LinearModel>{{scaler, {AffineMap{1, 3}}, {0, 1, 2}}};
}

// The sanitized build is not native, so the files are read with two widths of register.
BOOST_AUTO_TEST_CASE(models_of_format_1_predict_as_they_did) {
  for (const auto& entry : std::filesystem::directory_iterator{SEMISUP_FIXTURES}) {
    const std::string name = entry.path().stem();
    if (name == "expected" || name == "checkpoint") continue;
    BOOST_TEST_INFO_SCOPE(name);
    const LoadedModel model = required(load_model(entry.path()));
    const ToyData rows = new_rows(model.shape(), 4);
    const Matrix probabilities = required(model.predict_proba(rows.samples()));
    BOOST_TEST(near(widened(flat(probabilities)), expected(name), 1e-4));
  }
}

BOOST_FIXTURE_TEST_CASE(model_info_survives_with_any_bytes, Forger) {
  const auto fit = plain_fit();
  const std::vector<std::string> odd{
      "", "caf\xE9\xFF", "<script>\"\\", "two\nlines %41%", {"\0", 1}, "日本", ""};
  const ModelInfo info{
      "\x80", odd,
      TableSchema{.features = 9,
                  .columns = {{"price", ColumnKind::number, 0, 1e15 + 0.125, 0.1, "€"},
                              {"", ColumnKind::text, 1, 0, 0, "", odd},
                              {"size", ColumnKind::category, 2, 0, 0, "", {"s"}}},
                  .target = "label\r",
                  .id = "id",
                  .class_names = odd,
                  .unlabeled_values = {"?"},
                  .first_index = 0,
                  .is_sparse = true}};
  for (const ModelInfo& given : {info, ModelInfo{}}) {
    BOOST_TEST_REQUIRE(succeeds(save_model(path, fit, given)));
    BOOST_TEST((required(load_model(path)).info() == given));
  }
}

BOOST_FIXTURE_TEST_CASE(what_could_not_be_loaded_is_not_saved, Forger) {
  const auto fit = plain_fit();
  BOOST_TEST(refuses_option(save_model(path, fit, {.class_names = {"a", "b"}}), "class 2"));
  BOOST_TEST(refuses_option(save_model(path, fit, {.schema = {{.features = 1}}}), "schema"));
  BOOST_TEST(refuses_option(save_model(path, fit.model()), "a whole fit"));
  BOOST_TEST(!exists(path));
  BOOST_TEST(refuses_file(save_model(folder / "none" / "model", fit), "cannot be written"));
}

BOOST_AUTO_TEST_CASE(a_loaded_model_checks_its_samples) {
  const ToyData wide = new_rows({1, 1, 5}, 2);
  const Matrix none(0, 4);
  const Matrix huge = Matrix::Constant(1, 4, -9e29F);
  for (const char* name : {"saas", "k-means", "spreading"}) {
    const LoadedModel model = required(load_model(fixture(name)));
    BOOST_TEST(refuses_data(model.predict(wide.samples()), "trained on 4"));
    BOOST_TEST(required(model.predict(view(none))).empty());
    const Result<Matrix> far = model.predict_proba(view(huge));
    BOOST_TEST((far ? rows_are_probabilities(*far) : !!refuses_data(far, "not finite")));
  }
}

}  // namespace semisup::test::saving
