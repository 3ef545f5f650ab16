"""Short runs of the trials in tests/stress; `make stress` runs them in full."""
import os
import subprocess
import unittest

from support import TIMEOUT, TOP, Case, wrl, x3d

CHURN = TOP / "tests/stress/churn.x3dv"
CARDS = TOP / "examples/cards.x3d"


@unittest.skipUnless("STRESS" in os.environ, "STRESS does not name the program")
class Stress(Case):
    def stress(self, *arguments):
        done = subprocess.run([os.environ["STRESS"], *map(str, arguments)], capture_output=True, text=True,
                              timeout=TIMEOUT, check=False)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def test_a_failed_allocation_is_an_error_and_no_crash(self):
        self.assertIn("rasterized", self.stress("allocations", 1, TOP / "examples/resort.x3d"))
        self.stress("allocations", 41, CHURN, CARDS)
        self.stress("allocations", 7, TOP / "tests/routes/reading/json-statements.x3dj",
                    TOP / "tests/routes/reading/vrml1-shapes.wrl")

    def test_memory_stays_flat_while_scripts_replace_nodes(self):
        self.stress("soak", 6000, CHURN)

    def test_two_worlds_on_two_threads_do_not_meet(self):
        self.stress("threads", 3, CHURN, CARDS)

    def test_nesting_just_under_the_limit_plays_on_a_small_stack(self):
        depth = 1990
        self.stress("threads", 1,
                    self.write("deep.wrl", wrl("Transform { children " * depth + "Shape { geometry Box {} }" + "}" * depth)),
                    self.write("deep.x3d", x3d("<VobSwitch whichChoice='0'><VobScene>"
                                               + "".join(f"<VobBox key='{i}' keyScope='true'>" for i in range(depth))
                                               + "<Shape><Box/></Shape>" + "</VobBox>" * depth + "</VobScene></VobSwitch>")))

    def test_a_long_chain_of_routes_plays_on_a_small_stack(self):
        hops = 20000
        nodes = "".join(f"DEF I{i} ScalarInterpolator {{ key [0 1] keyValue [0 1] }}\n" for i in range(hops))
        routes = "".join(f"ROUTE I{i}.value_changed TO I{i + 1}.set_fraction\n" for i in range(hops - 1))
        self.stress("threads", 1, self.write("chain.wrl", wrl(
            f"DEF T TimeSensor {{ loop TRUE }} {nodes}{routes} ROUTE T.fraction_changed TO I0.set_fraction")))


if __name__ == "__main__":
    unittest.main()
