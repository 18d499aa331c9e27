"""Runs the semisup program on small tables."""

import csv
import json
import os
import random
import unittest
from unittest import mock

from command import CommandTest, read_labels, semisup

NAMES = ["<script>", "=1+1"]
METHODS = [
    "supervised",
    "supervised --model gaussian",
    "self-training",
    "self-training --selection weighted --model linear-svm",
    "self-training --model mlp --width 8 --steps 100",
    "co-training --views a,b",
    "em",
    "cluster-then-label",
    "cluster-then-label --clusterer gaussian --repeats 1",
    "tsvm --kernel rbf",
    "label-spreading",
    "harmonic",
    "poisson",
    "graph-smoothing",
    "saas --width 8 --rounds 1 --epochs-per-round 30 --start-steps 100",
]


def write_csv(path, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(rows)


def clouds(count, labeled):
    """Odd rows are of the second class. The columns are in mixed units."""
    noise = random.Random(count)
    rows: list[list] = [["name", "a1", "a2", "b1", "b2", "label"]]
    for row in range(count):
        values = [unit * noise.gauss(8 * (row % 2), 1) for unit in (1, 1000, 0.01, 5)]
        rows.append([f"r{row}", *values, NAMES[row % 2] if row < labeled else ""])
    return rows


class Tables(CommandTest):
    def setUp(self):
        super().setUp()
        self.data = self.folder / "data.csv"
        write_csv(self.data, clouds(200, 12))

    def assert_right(self, path, count):
        rows = read_labels(self.folder / path)
        shown = ["<script>", "'=1+1"]
        self.assertEqual(
            [(row["row"], row["id"], row["label"]) for row in rows],
            [(str(row), f"r{row}", shown[row % 2]) for row in range(count)],
        )
        return rows

    def test_every_strategy_labels_saves_and_predicts(self):
        # The new rows have their columns in another order, and no labels.
        write_csv(self.folder / "new.csv", [row[-2::-1] for row in clouds(30, 0)])
        for method in METHODS:
            with self.subTest(method):
                outputs = "--write-labels labels.csv --out model --report page.html --overwrite"
                self.fit(f"--id name --strategy {method} {outputs}")
                sources = [row["source"] for row in self.assert_right("labels.csv", 200)]
                self.assertEqual(sources, ["given"] * 12 + ["inferred"] * 188)
                self.ok("predict model new.csv --write-labels new-labels.csv --overwrite")
                self.assert_right("new-labels.csv", 30)
                page = (self.folder / "page.html").read_text()
                self.assertIn("&#60;script&#62;", page)
                self.assertNotIn("<script", page)

    def test_the_choice_is_explained(self):
        result = self.fit()
        self.assertEqual(result["strategy"], "poisson")
        self.assertIn("cross-validation", result["reason"])

    def test_the_baseline_is_chosen_when_the_pool_misleads(self):
        # The labeled rows differ in x. The pool lies in bands that lead each class to the other.
        noise = random.Random(0)
        rows: list[list] = [["x", "y", "label"]]
        rows += [[k % 2 + noise.gauss(0, 0.1), k // 2, "ab"[k % 2]] for k in range(40)]
        rows += [[noise.uniform(-0.5, 1.5), k % 20, ""] for k in range(1000)]
        write_csv(self.data, rows)
        compared = json.loads(
            self.ok(f"compare {self.data} --strategy poisson --scaling none --json")
        )
        self.assertEqual(compared["choice"], "supervised")
        self.assertEqual(compared["ranking"][0]["balanced_error"], 0)
        self.assertGreater(compared["ranking"][1]["balanced_error"], 30)

    def test_groups_stay_in_one_fold(self):
        # Each patient has a class of chance, so only a patient's other rows can give it away.
        noise = random.Random(0)
        rows: list[list] = [["patient", "x", "y", "label"]]
        for patient in range(40):
            x, y = noise.random(), noise.random()
            for _ in range(4):
                place = [value + noise.gauss(0, 1e-3) for value in (x, y)]
                rows.append([f"p{patient}", *place, "ab"[patient % 2]])
        write_csv(self.data, rows)

        def error(flags):
            command = f"compare {self.data} --strategy harmonic --json {flags}"
            ranking = json.loads(self.ok(command))["ranking"]
            return next(one["balanced_error"] for one in ranking if one["strategy"] == "harmonic")

        self.assertLess(error("--ignore patient"), 10)
        self.assertGreater(error("--group patient"), 30)

    def test_compare_scores_only_labels_and_names_small_classes(self):
        rows = clouds(200, 12)
        rows[20][-1] = "lonely"
        write_csv(self.data, rows)
        compared = json.loads(self.ok(f"compare {self.data} --json"))
        self.assertEqual(compared["too_few_labels"], ["lonely"])
        self.assertEqual(compared["failures"], {})
        for entry in compared["ranking"]:
            self.assertEqual(sum(one["labels"] for one in entry["classes"]), 12)
            self.assertGreater(entry["uncertainty"], 0)

    def test_hidden_and_test_labels_do_not_change_the_model(self):
        (self.folder / "keep").write_text(" ".join(map(str, range(12))))
        (self.folder / "test").write_text(" ".join(map(str, range(100, 150))))
        rows = clouds(200, 200)
        results = []
        for model in ("true", "swapped"):
            write_csv(self.data, rows)
            results.append(self.fit(f"--labeled-rows keep --test-rows test --out {model}"))
            for row in rows[13:]:
                row[-1] = NAMES[row[-1] == NAMES[0]]
        figures = [
            [one[key] for key in ("test", "test_error", "unlabeled_error")] for one in results
        ]
        self.assertEqual(figures, [[50, 0, 0], [50, 100, 100]])
        self.assertEqual(*[(self.folder / name).read_bytes() for name in ("true", "swapped")])

    def test_rows_left_out_of_training_are_labeled_too(self):
        self.fit("--id name --unlabeled 50 --write-labels labels.csv")
        self.assert_right("labels.csv", 200)

    def test_a_given_graph_is_followed(self):
        write_csv(self.data, [["x", "label"], [0, "a"], [9.5, "b"], [9, ""], [0.5, ""], [8, ""]])
        edges = "%%MatrixMarket matrix coordinate pattern symmetric\n5 5 2\n3 1\n4 2\n"
        (self.folder / "graph.mtx").write_text(edges)
        self.fit("--strategy harmonic --graph graph.mtx --write-labels labels.csv")
        rows = [(row["label"], row["source"]) for row in read_labels(self.folder / "labels.csv")]
        self.assertEqual(rows[2:], [("a", "inferred"), ("b", "inferred"), ("b", "unreached")])

    def test_doubtful_rows_abstain(self):
        write_csv(self.data, [*clouds(200, 12), ["middle", 4, 4000, 0.04, 20, ""]])
        self.fit("--strategy supervised --write-labels labels.csv --min-confidence 0.8")
        rows = read_labels(self.folder / "labels.csv")
        doubtful = [(row["row"], row["label"]) for row in rows if row["source"] == "abstained"]
        self.assertEqual(doubtful, [("200", "")])

    def test_a_threshold_that_admits_nothing_gives_a_supervised_result(self):
        result = self.fit("--strategy self-training --selection threshold --threshold 1")
        self.assertEqual(result["strategy"], "supervised")
        self.assertIn("no unlabeled row was selected", result["notes"][0])

    def test_nothing_is_overwritten_unasked(self):
        before = self.data.read_bytes()
        (self.folder / "old").write_text("keep me")
        for flags, cause in {
            "--out old": "--overwrite",
            f"--write-labels {self.data} --overwrite": "input",
            "--out same --report ./same": "one file",
            "--report nowhere/page.html": "nowhere",
        }.items():
            with self.subTest(flags):
                self.assert_fails(f"fit {self.data} {flags}", 2, cause)
        self.assertEqual(self.data.read_bytes(), before)
        self.assertEqual((self.folder / "old").read_text(), "keep me")

    def test_a_full_disk_is_an_error_that_spares_the_other_outputs(self):
        done = semisup(f"fit {self.data} --id name --out /dev/full --write-labels labels.csv")
        self.assertNotEqual(done.returncode, 0)
        self.assertIn("No space left", done.stderr)
        self.assert_right("labels.csv", 200)

    def test_copies_that_cannot_reach_each_other_write_nothing(self):
        for name in ("OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"):
            with self.subTest(name), mock.patch.dict(os.environ, {name: "2"}):
                self.assert_fails(f"fit {self.data} --out model", 2, name)
                self.assertFalse((self.folder / "model").exists())
        with mock.patch.dict(os.environ, {"SLURM_STEP_NUM_TASKS": "1"}):
            self.fit("--out model")

    def test_flags_with_no_effect_are_refused(self):
        for flags, cause in {
            "--strategy poisson --model logistic": "no --model",
            "--strategy em --model mlp": "gaussian or multinomial",
            "--strategy em --neighbors 3": "graph strategy",
            "--strategy tsvm --landmarks 9": "--kernel rbf",
            "--strategy em --resume": "network",
            "--model multinomial": "negative",
            "--image-size 8": "PNG",
        }.items():
            with self.subTest(flags):
                self.assert_fails(f"fit {self.data} {flags}", 2, cause)


if __name__ == "__main__":
    unittest.main()
