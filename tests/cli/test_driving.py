"""--events, --set, a piped scene, --pages, --input and --view-all, with no window."""
import json
import subprocess
import unittest

from support import Case, Picture, x3d
from window_support import BLUE, GREEN, LAMP, RED, VIEW, lamp, route, tile

SLIDES = "".join(f"<VobScene>{tile(colour, '20 20', f'S{i}')}<VobText key='t'>page{i}</VobText></VobScene>"
                 for i, colour in enumerate(["1 0 0", "0 1 0", "0 0 1"]))
CLOCK = "<TimeSensor DEF='T' loop='true'/>"
SWITCH = (f"<VobSwitch DEF='D' whichChoice='2' duration='1'>{SLIDES}</VobSwitch>{CLOCK}"
          "<IntegerSequencer DEF='N' key='0 0.5' keyValue='1 2'/>"
          + route("T.fraction_changed", "N.set_fraction") + route("N.value_changed", "D.whichChoice"))
INTERPOLATOR = (f"<VobSceneInterpolator DEF='D' key='0 0.1 1'>{SLIDES}</VobSceneInterpolator>{CLOCK}"
                + route("T.fraction_changed", "D.set_fraction"))
FIELDS = "<Transform DEF='A'/><WorldInfo DEF='W'/><VobText DEF='X'/><TimeSensor DEF='T'/><Group DEF='G'/>"
SMALL = ("--size", "80x60")


class Driving(Case):
    def trace(self, lines, *fields):
        self.write("a.x3d", x3d(FIELDS))
        self.write("events", "\n".join(line if isinstance(line, str) else json.dumps(line) for line in lines))
        done = self.vobroute("trace", "a.x3d", "--json", "--events", "events", *(f"--field={field}" for field in fields))
        return [(event["time"], event["value"]) for event in map(json.loads, done.stdout.splitlines())], done.stderr

    def test_events_are_sent_at_their_own_times_in_order(self):
        lines = [{"send": "A.translation", "value": [1, 0, 0]}, {"at": 2.55, "send": "A.set_translation", "value": [3, 0, 0]},
                 {"at": 0.125, "send": "A.translation", "value": "2 0 0"}, "", {"send": "X.size", "value": 4}]
        self.assertEqual(self.trace(lines, "A.translation", "X.size"),
                         ([(0, [1, 0, 0]), (0.125, [2, 0, 0]), (0.125, 4), (2.55, [3, 0, 0])], ""))

    def test_json_values_become_field_values(self):
        for field, sent, expected in [("X.fill", "#ff0000", [1, 0, 0, 1]), ("X.fill", [0, 1, 0], [0, 1, 0, 1]),
                                      ("X.string", 'say "a"', 'say "a"'), ("X.string", 12, "12"), ("X.visible", False, False),
                                      ("X.string", [{"a": 0.1}], '[{"a":0.1}]'), ("W.info", ["a", "b"], ["a", "b"]),
                                      ("W.info", "a", ["a"]), ("X.dashes", [], []), ("T.startTime", "now", 1102701601)]:
            self.assertEqual(self.trace([{"at": 1, "send": field, "value": sent}], field), ([(1, expected)], ""))

    def test_each_bad_line_is_named_and_the_rest_is_sent(self):
        bad = {"{": "no JSON", "[]": "names no field", '{"send": "A.translation"}': "no value",
               '{"sned": "A.scale", "value": 1}': 'try "send"', '{"send": "B.scale", "value": 1}': '"B"',
               '{"send": "A.scael", "value": 1}': '"scale"', '{"send": "A.scale", "value": [1]}': "SFVec3f",
               '{"send": "A.scale", "value": {}}': "SFVec3f", '{"send": "A.scale", "value": 1, "at": -1}': "seconds",
               '{"send": "T.isActive", "value": true}': "isActive", '{"send": "A.scale", "value": 1, "at": 1e9}': "86400"}
        events, errors = self.trace([*bad, {"send": "X.size", "value": 4}], "X.size")
        self.assertEqual(events, [(0, 4)])
        for number, expected in enumerate(bad.values(), 1):
            self.assertRegex(errors, f"events:{number}:1: warning: line ignored: .*{expected}")
        self.assertEqual(len(self.trace(["?"] * 1500)[1].splitlines()), 101)

    def test_a_film_follows_events_and_ends_a_second_after_them(self):
        self.write("a.x3d", x3d(tile("1 0 0", "20 20")))
        self.vobroute("render", "a.x3d", "--events", "-", "--fps", "2", "-o", "f.png", *SMALL, stdin=None,
                      input='{"at": 1, "send": "TILE.emissiveColor", "value": "blue"}')
        self.assertEqual([Picture(path)[5, 5] for path in sorted(self.folder.glob("f-*"))], [RED, RED, BLUE, BLUE])

    def test_set_changes_a_field_before_its_node_starts(self):
        self.write("scenes/a.x3d", x3d("<VobChart DEF='C' url='missing.csv' x='k' y='v'/><Transform DEF='A.B'/>"))
        self.write("t.csv", "k,v\na,1\n")
        done = self.vobroute("convert", "scenes/a.x3d", "-o", "-", "--set", "C.url=t.csv", "--set", "C.title=a = b",
                             "--set=A.B.bboxSize=1 2 3", "--set", 'C.format=".1f"', "--set", "C.set_fraction=0.5")
        self.assertEqual(done.stderr, "")
        for text in "a = b", "1 2 3", "0.5", ".1f":
            self.assertRegex(done.stdout, f"=['\"]{text}['\"]")
        for setting, status, text in [("D.x=1", 1, 'no node has the DEF name "D"'), ("C.titel=1", 1, 'try "title"'),
                                      ("C.size=big", 1, "SFVec2f"), ("C.size", 2, "NODE.field=VALUE")]:
            self.assertIn(text, self.vobroute("check", "scenes/a.x3d", "--set", setting, status=status).stderr)

    def test_a_scene_comes_from_standard_input(self):
        self.write("t.csv", "k,v\na,1\n")
        scene = x3d("<VobChart url='t.csv' x='k' y='v' fill='red' misspelt='1'/>")
        done = self.vobroute("render", "-", "-o", "a.png", *SMALL, stdin=None, input=scene)
        self.assertRegex(done.stderr, r"^\(standard input\):2:\d+: warning: .*misspelt.*\n$")
        self.assertEqual(Picture(self.folder / "a.png")[40, 30], RED)
        self.vobroute("trace", "-", "--events", "-", status=2)
        self.assertIn("--max-bytes", self.vobroute("check", "-", "--max-bytes", 9, stdin=None, input=scene, status=1).stderr)

    def test_pages_show_each_scene_whatever_drives_the_player(self):
        for scene in SWITCH, INTERPOLATOR:
            self.write("a.x3d", x3d(scene))
            self.vobroute("render", "a.x3d", "--pages", "-o", "p.png", *SMALL)
            self.assertEqual([Picture(path)[5, 5] for path in sorted(self.folder.glob("p-*"))], [RED, GREEN, BLUE])
            self.vobroute("render", "a.x3d", "--pages", "-o", "p.pdf")
            text = subprocess.check_output(["pdftotext", self.folder / "p.pdf", "-"], text=True)
            self.assertEqual([page.strip() for page in text.split("\f")], ["page0", "page1", "page2", ""])
            self.vobroute("render", "a.x3d", "--pages", "--hold", "0.5", "--fps", "2", "-o", "f.png", *SMALL)
            film = [Picture(path)[5, 5] for path in sorted(self.folder.glob("f-*"))]
            self.assertEqual(film[:2] + film[3:5] + film[6:], [RED, RED, GREEN, GREEN, BLUE])
            self.assert_colour(film[2], (128, 128, 0))
        self.write("a.x3d", x3d(tile("1 0 0")))
        self.assertIn("VobSwitch", self.vobroute("render", "a.x3d", "--pages", "-o", "p.pdf", status=1).stderr)

    def test_a_test_is_filmed_with_its_pointer_at_any_size(self):
        self.write("a.x3d", x3d(VIEW + f"<Group><TouchSensor DEF='TOUCH'/>{tile('1 0 0')}</Group>" + lamp("TOUCH.touchTime")))
        self.write("a.routetest", "viewport 200 150\nload a.x3d\npointer press 100 75\nat 1\nexpect TOUCH.isActive FALSE\n"
                                  "sned A.b 1\npointer release 100 75\nat 1.9\n")
        done = self.vobroute("render", "a.x3d", "--input", "a.routetest", "--size", "400x300", "--fps", "1", "-o", "f.png")
        self.assertEqual(done.stderr, 'a.routetest:6: unknown command "sned"; try "send"\n')
        film = [Picture(path) for path in sorted(self.folder.glob("f-*"))]
        self.assertEqual([(frame[LAMP], frame[202, 158]) for frame in film],
                         [(BLUE, RED), (BLUE, (255, 255, 255)), (GREEN, (255, 255, 255))])
        self.vobroute("render", "a.x3d", "--input", "a.routetest", "-o", "a.routetest", "--format", "png", status=1)

    def test_view_all_frames_a_picture_and_holds_a_film_still(self):
        self.write("a.x3d", x3d(f"<Transform DEF='A' translation='100 0 0'>{tile('1 0 0')}</Transform>"
                                "<TimeSensor DEF='T' cycleInterval='2' loop='true'/>"
                                "<PositionInterpolator DEF='P' key='0 0.5' keyValue='100 0 0 104 0 0'/>"
                                + route("T.fraction_changed", "P.set_fraction") + route("P.value_changed", "A.translation")))
        self.assertIn("--view-all", self.vobroute("render", "a.x3d", "-o", "a.png", *SMALL).stderr)
        self.assertEqual(self.render("a.x3d", "--view-all", *SMALL)[40, 30], RED)
        self.assertEqual(self.vobroute("render", "a.x3d", "--view-all", "--to", "2", "--fps", "1", "-o", "f.png", *SMALL).stderr, "")
        film = [Picture(path) for path in sorted(self.folder.glob("f-*"))]
        self.assertEqual([(frame[12, 30] == RED, frame[67, 30] == RED) for frame in film], [(True, False), (False, True)])


if __name__ == "__main__":
    unittest.main()
