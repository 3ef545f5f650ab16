"""The shared checks of written files, where they are at hand."""
import os
import subprocess
import sys
import unittest
from pathlib import Path

from support import PROGRAM, environment

CHECKS = Path(os.environ.get("VOBROUTE_SHARED") or "/nonexistent") / "pending/faults/outputs.py"


class SharedOutputs(unittest.TestCase):
    @unittest.skipUnless(CHECKS.exists(), "VOBROUTE_SHARED does not name the shared folder")
    def test_they_all_pass(self):
        done = subprocess.run([sys.executable, CHECKS, PROGRAM], env=environment(), capture_output=True, text=True,
                              check=False)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)


if __name__ == "__main__":
    unittest.main()
