"""Text from a scene stays text, and an output is written whole or not at all."""
import json
import os
import re
import shutil
import signal
import stat
import subprocess
import time
import unittest
import xml.etree.ElementTree as xml

from support import PROGRAM, TIMEOUT, Case, environment, file_size_limit, wrl, x3d

CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]")
ODD_NAME = 'a"];<b>&\\\u009b31m\u202e'
ODD_IN_XML = "a&quot;];&lt;b>&amp;\\&#x9b;31m&#x202e;"
ODD_SCENE = x3d(f"""<TimeSensor DEF='{ODD_IN_XML}' loop='true'/> <ScalarInterpolator DEF='I'/>
<ROUTE fromNode='{ODD_IN_XML}' fromField='fraction_changed' toNode='I' toField='set_fraction'/>""")

SHOUTING = wrl("""DEF S Script { eventOut SFString said eventIn SFString heard url "javascript:
    function heard() {} function initialize() { said = String.fromCharCode(27) + '[2J' + String.fromCharCode(10, 7); print(said); }" }
ROUTE S.said TO S.heard
VobSwitch { children [ VobTranslate { key "\x1b[31m" } VobScale { key "\x1b[31m" } ] }""")

BUSY = wrl("""DEF T TimeSensor { loop TRUE } DEF I ScalarInterpolator {} ROUTE T.fraction_changed TO I.set_fraction
Shape { geometry Sphere {} }""")

WRITERS = {"out.x3d": "convert a.wrl -o", "out.png": "render a.wrl --renderer cairo -o", "out.svg": "render a.wrl -o",
           "out.dot": "check a.wrl --graph", "plot.svg": "trace a.wrl --field T.time --plot"}


class Text(Case):
    def test_no_control_character_reaches_the_terminal(self):
        self.write("a.wrl", SHOUTING)
        for command in ("check", "trace", "explain"):
            for flags in ((), ("--json",)):
                done = self.vobroute(command, "a.wrl", *flags)
                self.assertRegex(done.stdout + done.stderr, r"\\x1b|\\u001[bB]")
                self.assertNotRegex(done.stdout + done.stderr, CONTROLS)

    def test_a_file_that_is_written_to_a_terminal_is_made_plain_or_refused(self):
        self.write("a.wrl", wrl('WorldInfo { title "\x1b[2J" }'))
        self.assertIn(b'"\\x1b[2J"', self.on_terminal("convert", "a.wrl", "-o", "-", "--format", "wrl"))
        for extension in ("png", "gif"):
            self.assertIn(b"redirect", self.on_terminal("render", "a.wrl", "-o", "-", "--format", extension, status=1))

    def test_json_gives_names_and_values_back_as_they_were(self):
        self.write("a.wrl", SHOUTING)
        self.write("b.x3d", ODD_SCENE)
        self.assertEqual(json.loads(self.vobroute("trace", "a.wrl", "--json").stdout)["value"], "\x1b[2J\n\a")
        event = json.loads(self.vobroute("trace", "b.x3d", "--json", "--to", 0).stdout)
        self.assertEqual(event["source"], ODD_NAME + ".fraction_changed")

    def test_a_file_name_that_is_no_utf8_is_printed_as_utf8(self):
        name = os.fsdecode(b"\xff\xc3(\xed\xa0\x80\xc0\x9b.wrl")
        self.write(name, wrl("Grop {}"))
        self.assertEqual(json.loads(self.vobroute("check", name, "--json").stdout)["file"], "\ufffd" * 2 + "(" + "\ufffd" * 5 + ".wrl")
        self.assertIn("\ufffd.wrl:2:", self.vobroute("check", name).stderr)

    def test_a_name_stays_inside_its_quotes_in_dot_and_its_element_in_svg(self):
        self.write("b.x3d", ODD_SCENE)
        dot = self.vobroute("check", "b.x3d", "--graph", "-").stdout
        self.assertIn(r'[label="a\"];<b>&amp;\\\\x9b31m\\u202e\nTimeSensor"', dot)
        svg = xml.fromstring(self.vobroute("trace", "b.x3d", "--field", ODD_NAME + ".time", "--plot", "-").stdout)
        self.assertIn('a"];<b>&\\\\x9b31m\\u202e.time', [element.text for element in svg])


class Outputs(Case):
    def setUp(self):
        super().setUp()
        self.scene = self.write("a.wrl", BUSY)

    def start(self, *arguments, **options):
        process = subprocess.Popen([PROGRAM, *arguments], cwd=self.folder, stderr=subprocess.PIPE, **options)
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process

    def test_a_full_disk_leaves_the_old_file_and_nothing_else(self):
        for name, command in WRITERS.items():
            with self.subTest(command):
                old = self.write(name, "old")
                done = self.vobroute(*command.split(), name, preexec_fn=file_size_limit(100), status=1)
                self.assertIn(f"cannot write {name}", done.stderr)
                self.assertEqual(old.read_text(), "old")
        self.assertEqual(sorted(os.listdir(self.folder)), sorted(["a.wrl", *WRITERS]))

    @unittest.skipUnless(shutil.which("ffmpeg"), "needs ffmpeg")
    def test_a_full_disk_leaves_the_old_video(self):
        old = self.write("out.gif", "old")
        done = self.vobroute("render", "a.wrl", "-o", old, "--to", 0.1, "--size", "32x32", "--renderer", "cairo",
                             preexec_fn=file_size_limit(500), status=1)
        self.assertIn("could not write", done.stderr)
        self.assertEqual((old.read_text(), sorted(os.listdir(self.folder))), ("old", ["a.wrl", "out.gif"]))

    def test_a_missing_folder_or_a_folder_is_an_error(self):
        (self.folder / "folder.x3d").mkdir()
        self.assertIn("make its folder", self.vobroute("convert", "a.wrl", "-o", "no/a.x3d", status=1).stderr)
        self.assertIn("directory", self.vobroute("convert", "a.wrl", "-o", "folder.x3d", status=1).stderr)

    def test_convert_onto_its_own_input_keeps_the_scene_and_its_permissions(self):
        events = self.vobroute("trace", "a.wrl").stdout
        self.scene.chmod(0o640)
        self.vobroute("convert", "a.wrl", "-o", "a.wrl")
        self.assertNotEqual(self.scene.read_text(), BUSY)
        self.assertEqual(self.vobroute("trace", "a.wrl").stdout, events)
        self.assertEqual(stat.S_IMODE(self.scene.stat().st_mode), 0o640)

    def test_a_link_is_written_through(self):
        link = self.folder / "link.x3d"
        link.symlink_to("target.x3d")
        self.vobroute("convert", "a.wrl", "-o", link)
        self.assertTrue(link.is_symlink())
        self.assertIn("<Sphere", (self.folder / "target.x3d").read_text())

    def test_a_pipe_is_written_into_and_not_replaced(self):
        pipe = self.folder / "pipe"
        os.mkfifo(pipe)
        with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
            self.vobroute("convert", "a.wrl", "-o", pipe)
            self.assertIn(b"<Sphere", reader.read())
        self.assertTrue(pipe.is_fifo())

    def test_standard_output_that_leads_to_a_file_is_added_to(self):
        log = self.write("log", "first\n")
        with open(log, "ab") as appended:
            self.vobroute("convert", "a.wrl", "-o", "/dev/fd/1", stdout=appended)
        self.assertRegex(log.read_text(), r"^first\n<\?xml")

    def test_a_full_standard_output_is_an_error(self):
        with open(self.folder / "log", "wb") as log:
            done = self.vobroute("trace", "a.wrl", stdout=log, preexec_fn=file_size_limit(100), status=1)
        self.assertIn("standard output", done.stderr)

    def test_a_closed_pipe_ends_it_quietly(self):
        process = self.start("trace", "a.wrl", "--to", "86400", "--fps", "1000", stdout=subprocess.PIPE)
        process.stdout.readline()
        process.stdout.close()
        process.stdout = None
        self.assertEqual((process.wait(TIMEOUT), process.stderr.read()), (-signal.SIGPIPE, b""))

    def test_an_interrupted_video_leaves_the_old_file_and_nothing_else(self):
        self.write("tools/ffmpeg", "#!/bin/sh\necho half a video\n: >started\nexec cat >/dev/null\n").chmod(0o755)
        old = self.write("out.mp4", "old")
        process = self.start("render", "a.wrl", "-o", "out.mp4", "--to", "86400", "--size", "16x16",
                             env=environment(PATH=f"{self.folder / 'tools'}:{os.environ['PATH']}"),
                             preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        while not (self.folder / "started").exists() and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(TIMEOUT), -signal.SIGINT)
        self.assertEqual(old.read_text(), "old")
        self.assertEqual(sorted(os.listdir(self.folder)), ["a.wrl", "out.mp4", "started", "tools"])


if __name__ == "__main__":
    unittest.main()
