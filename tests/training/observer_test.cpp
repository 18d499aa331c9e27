#include "../support/quick_saas.hpp"

namespace semisup::test {
BOOST_AUTO_TEST_SUITE(observer_tests)

std::vector<Progress> reports_of(const Dataset& data) {
  std::vector<Progress> reports;
  QuickSaas run;
  run.probe.epoch = [&](const Progress& progress, CpuState& /*state*/) {
    reports.push_back(progress);
    return Action::go_on;
  };
  BOOST_TEST_REQUIRE(succeeds(run.fit(data)));
  return reports;
}

BOOST_AUTO_TEST_CASE(progress_goes_through_the_phases_to_the_end) {
  std::string rounds;
  float done = 0;
  for (const Progress& report : reports_of(ToyData{}.dataset())) {
    BOOST_TEST(report.done > done);
    BOOST_TEST(near(report.loss, 1, 1));
    BOOST_TEST(!report.validation_error);
    done = report.done;
    if (report.step < report.steps) continue;
    rounds += std::string{report.phase} + " " + std::to_string(report.round + 1) + "/" +
              std::to_string(report.rounds) + " " + std::to_string(report.steps) + ", ";
  }
  BOOST_TEST(rounds == "start 1/1 60, search 1/2 72, search 2/2 72, final 1/1 72, ");
  BOOST_TEST(near(done, 1, 1e-6));
}

BOOST_AUTO_TEST_CASE(the_validation_error_is_reported_in_percent) {
  const ToyData data{{.noise = 0.05F}};
  ToyData held_out{{.rows = 40, .noise = 0.05F, .seed = 1}};
  for (int& label : std::span{held_out.truth}.first(10)) label = (label + 1) % 3;
  const Progress last =
      reports_of({data.samples(), data.labels, {held_out.samples(), held_out.truth}}).back();
  BOOST_TEST(last.validation_error.value_or(-1) == 25);
}

BOOST_AUTO_TEST_CASE(on_finish_is_called_however_the_run_ends) {
  const ToyData data;
  int finishes = 0;
  QuickSaas run{.probe = {.finish = [&] { ++finishes; }}};
  BOOST_TEST(succeeds(run.fit(data.dataset())));
  run.probe.epoch = [](const Progress& /*progress*/, CpuState& /*state*/) { return Action::stop; };
  BOOST_TEST(fails(run.fit(data.dataset()), ErrorCode::stopped, "an observer stopped the run"));
  run.optimizer.learning_rate = 1e30F;
  BOOST_TEST(fails(run.fit(data.dataset()), ErrorCode::diverged, "diverged"));
  BOOST_TEST(finishes == 3);
}

BOOST_AUTO_TEST_CASE(every_observer_hears_and_the_first_error_wins) {
  std::string heard;
  PolicySet observers{OnEpoch{[&](const Progress& /*progress*/) { heard += "a"; }}, Sgd{},
                      OnEpoch{[&](const Progress& /*progress*/, int& state) -> Status {
                        heard += std::to_string(state);
                        return Error{ErrorCode::bad_file, "the disk is full"};
                      }},
                      OnEpoch{[&](const Progress& /*progress*/) {
                        heard += "c";
                        return Action::stop;
                      }}};
  int state = 7;
  BOOST_TEST(fails(notify_epoch(observers, {}, state), ErrorCode::bad_file, "the disk is full"));
  BOOST_TEST(heard == "a7c");
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace semisup::test
