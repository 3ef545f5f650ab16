"""Files as people write them are read, and a mistake gets words that help."""
import shutil
import struct
import subprocess
import unittest

from support import Case, png, wrl, x3d

SCENES = "<VobScene><Shape><Box/></Shape></VobScene><VobScene/>"


def route(source, destination):
    return "<ROUTE fromNode='%s' fromField='%s' toNode='%s' toField='%s'/>" % (*source.split("."), *destination.split("."))


def textured(url):
    return f"<Shape><Appearance><ImageTexture url='{url}'/></Appearance><Rectangle2D size='2 2'/></Shape>"


class Checking(Case):
    def said(self, body, status=0):
        self.write("a.x3d", x3d(body))
        return self.vobroute("check", "a.x3d", status=status).stderr


class Reading(Checking):
    def test_a_header_below_comments_counts(self):
        self.write("a.x3dv", "# X3D by me\n\n# A licence\n#X3D V4.0 utf8\nPROFILE Full\nGroup {}")
        done = self.vobroute("convert", "a.x3dv", "-o", "-")
        self.assertRegex(done.stdout, "<X3D [^>]*version=.4.0")
        self.assertEqual(done.stderr, "")

    def test_decimal_commas_get_a_warning_and_other_commas_none(self):
        for node in ("Coordinate point='0,5 1,5 0,0 1,0 2,5 0,0'", "Coordinate point='1,5 0 0, 0 2,5 0, 1 1 1'",
                     "TextureCoordinate point='0,5 0,5, 1,0 0,5'", "ScalarInterpolator key='0 0,5 1'"):
            self.assertIn("decimal commas", self.said(f"<{node}/>"))
        for node in ("Coordinate point='0,0,0 1,0,0,\n1,1,0'", "Coordinate point='0 0 0,1 0 0,1 1 0'",
                     "TextureCoordinate point='0,0 1,0 1,1'", "ScalarInterpolator key='0,1'"):
            self.assertNotIn("decimal commas", self.said(f"<{node}/>"))
        self.write("a.wrl", wrl("Coordinate { point [\n 0,5 1,5 2,5 ] }"))
        self.assertIn("decimal commas", self.vobroute("check", "a.wrl").stderr)

    def test_smart_quotes_get_a_warning_and_are_read_as_meant(self):
        self.write("a.x3d", x3d("<WorldInfo DEF='W' info='“a” “b”'/><Shape><Text DEF='T' string='“Hi”'/></Shape>"
                                "<WorldInfo info='\"say “b” now\"'/>"))
        self.write("a.routetest", 'load a.x3d\nexpect W.info ["a" "b"]\nexpect T.string "“Hi”"')
        self.vobroute("test", "a.routetest")
        self.assertEqual(self.vobroute("check", "a.x3d").stderr.count("smart quotes"), 2)

    def test_a_route_test_takes_any_line_end_and_no_break_spaces(self):
        self.write("a.wrl", wrl('DEF W WorldInfo { title "a\u00a0b" }'))
        for end in ("\r", "\r\n"):
            self.write("a.routetest", end.join(["# A test", "load\u00a0a.wrl\u00a0", 'expect\u00a0W.title "a\u00a0b"', "oops"]))
            self.assertRegex(self.vobroute("test", "a.routetest", status=1).stdout, '^a.routetest:4: unknown command "oops"')

    def test_a_bare_ampersand_or_angle_is_explained(self):
        for title, advice in (("R & D", "&amp;"), ("R&D", "&amp;"), ("a < b", "&lt;")):
            self.assertRegex(self.said(f"<WorldInfo title='{title}'/>", status=1), f"a.x3d:2:.*write {advice}")
        self.assertIn("CDATA", self.said("<Script>ecmascript: if (a < b) {}</Script>", status=1))

    def test_a_hint_names_what_is_meant_or_nothing(self):
        self.assertIn('try "MIDDLE"', self.said("<Shape><Text string='a'><FontStyle justify='CENTER'/></Text></Shape>"))
        self.assertIn('"BEGIN"', self.said("<Shape><Text string='a'><FontStyle justify='zzz'/></Text></Shape>"))
        self.assertIn('try "VobTransform"', self.said("<Transform key='a'/>"))
        self.assertIn('try "translation"', self.said("<Transform position='0 0 0'/>"))
        self.assertIn('try "diffuseColor"', self.said("<Shape><Appearance><Material color='0 0 0'/></Appearance></Shape>"))
        for body in ("<VobSwitch zebra='true'/>", "<Zebra/>", "<Group DEF='Door'/><Group USE='Window'/>",
                     "<TimeSensor DEF='T'/>" + route("T.banana", "T.loop")):
            self.assertRegex(self.said(body), "warning: (?!.*try)")

    def test_an_absent_image_or_a_bad_index_on_a_later_slide_is_found(self):
        later = textured("absent.png") + "<Background topUrl='sky.png'/><Shape><IndexedFaceSet coordIndex='0 1 9'>" \
                                         "<Coordinate point='0 0 0 1 0 0 1 1 0'/></IndexedFaceSet></Shape>"
        said = self.said(f"<VobSwitch whichChoice='0'><VobScene/><VobScene>{later}</VobScene></VobSwitch>")
        for word in ("absent.png", "sky.png", "IndexedFaceSet"):
            self.assertIn(word, said)

    def test_a_character_that_no_font_has_is_named(self):
        self.assertIn("U+0379", self.said("<Shape><Text string='a&#x379;'/></Shape>"))
        self.assertEqual(self.said("<Shape><Text string='a&#x200d;&#xe9;&#x5d0;'/></Shape>"), "")


class Images(Checking):
    def test_each_exif_orientation_is_undone(self):
        a, b, c, d = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 0)
        stored = {1: [[a, b], [c, d]], 2: [[b, a], [d, c]], 3: [[d, c], [b, a]], 4: [[c, d], [a, b]],
                  5: [[a, c], [b, d]], 6: [[b, d], [a, c]], 7: [[d, b], [c, a]], 8: [[c, a], [d, b]]}
        self.write("a.x3d", x3d("<OrthoViewpoint/>" + textured("a.png")))
        for orientation, rows in stored.items():
            exif = b"MM\0*" + struct.pack(">IHHHIHHI", 8, 1, 0x112, 3, 1, orientation, 0, 0)
            self.write("a.png", png([[pixel for pixel in row for _ in range(8)] for row in rows for _ in range(4)], (b"eXIf", exif)))
            picture = self.render("a.x3d", "--size", "16x16", "--renderer", "cairo")
            self.assertEqual([picture[x, y] for y in (4, 12) for x in (4, 12)], [a, b, c, d], orientation)

    @unittest.skipUnless(shutil.which("ffmpeg"), "needs ffmpeg")
    def test_a_file_that_is_cut_short_is_named(self):
        for name in ("a.jpg", "a.gif"):
            subprocess.run(["ffmpeg", "-v", "error", "-f", "lavfi", "-i", "testsrc", "-frames:v", "1", name],
                           cwd=self.folder, check=True, stdin=subprocess.DEVNULL)
            whole = (self.folder / name).read_bytes()
            self.assertEqual(self.said(textured(name)), "")
            self.write(name, whole[:len(whole) * 2 // 3])
            self.assertIn(f"{name} is cut short", self.said(textured(name)))


class DeadAnimations(Checking):
    TIMED = route("T.fraction_changed", "V.set_fraction")
    LOOP = "<TimeSensor DEF='T' loop='true'/>"
    MOVER = "<PositionInterpolator DEF='V' key='0 %s' keyValue='0 0 0 1 1 1'/><Transform DEF='M'/>" + route("V.value_changed", "M.translation")

    def test_each_is_reported_by_check_and_not_by_a_route_test(self):
        player = f"<VobSceneInterpolator DEF='V' %s>{SCENES}</VobSceneInterpolator>"
        cameras = "<VobSwitch whichChoice='0'><VobScene><Viewpoint/></VobScene><VobScene><Viewpoint DEF='Near'/></VobScene></VobSwitch>"
        self.write("a.routetest", "load a.x3d\nexpect-no-warnings")
        for body, words in ((player % "", "never leaves"), (self.LOOP + player % "key='0 4'" + self.TIMED, "key 4 is never"),
                            (f"<VobSwitch>{SCENES}</VobSwitch>", "whichChoice"), (cameras, '"Near".*autoKey'),
                            ("<TimeSensor DEF='T'/>" + player % "" + self.TIMED, '"T".*long over'),
                            ("<TimeSensor DEF='T' loop='true' stopTime='1'/>" + player % "" + self.TIMED, "stopTime"),
                            (self.MOVER % 1, "nothing drives"), (self.LOOP + self.MOVER % 3 + self.TIMED, "key 3")):
            self.assertRegex(self.said(body), f"^[^\n]*{words}[^\n]*\n$")
            self.vobroute("test", "a.routetest")

    def test_what_may_yet_run_is_not(self):
        script = "<Script><field name='n' type='SFNode' accessType='initializeOnly'>%s</field></Script>"
        for body in (self.LOOP + self.MOVER % 1 + self.TIMED, f"<VobSceneInterpolator fraction='0.5'>{SCENES}</VobSceneInterpolator>",
                     "<TouchSensor DEF='S'/><TimeSensor DEF='T'/>" + self.MOVER % 1 + self.TIMED + route("S.touchTime", "T.startTime"),
                     f"<VobSwitch DEF='V'>{SCENES}</VobSwitch><EXPORT localDEF='V'/>",
                     script % f"<Group><VobSwitch>{SCENES}</VobSwitch></Group>", "<TimeSensor/>"):
            self.assertEqual(self.said(body), "")


class Lettering(Case):
    @unittest.skipUnless(shutil.which("pdftotext"), "needs pdftotext")
    def test_a_pdf_holds_the_letters_of_its_ligatures(self):
        self.write("a.x3d", x3d("<Shape><Text string='fit affluent&#xfdd0;'/></Shape>"))
        self.vobroute("render", "a.x3d", "-o", "a.pdf")
        self.assertIn("fit affluent", subprocess.check_output(["pdftotext", self.folder / "a.pdf", "-"], text=True))

    def test_arabic_stays_one_word_in_an_svg(self):
        self.write("a.x3d", x3d("<Shape><Text string='سلام'><FontStyle leftToRight='false' family='SANS'/></Text></Shape>"))
        self.assertRegex(self.vobroute("render", "a.x3d", "-o", "-", "--format", "svg").stdout, 'direction="rtl"[^>]*>سلام</text>')


if __name__ == "__main__":
    unittest.main()
