"""No command destroys a scene, an input or a finished film."""
import gzip
import os
import shutil
import subprocess
import unittest

from support import Case, Picture, environment, png, wrl, x3d

CLOCK = wrl("DEF T TimeSensor { loop TRUE }")
WRITERS = ("check b.wrl --graph", "trace b.wrl --field T.time --plot", "render b.wrl --format svg -o",
           "render b.wrl --renderer cairo --format png -o", "render b.wrl --renderer cairo --format gif -o",
           "morph b.wrl b.wrl --format pdf -o")
SMALL = ("--size", "32x32", "--renderer", "cairo", "--to", 0.1)
needs_ffmpeg = unittest.skipUnless(shutil.which("ffmpeg"), "needs ffmpeg")


class Overwriting(Case):
    def test_no_other_kind_of_file_replaces_a_scene(self):
        self.write("b.wrl", CLOCK)
        scenes = {"a.x3d": x3d("").encode(), "draft": x3d("").encode("utf-16"), "a.gz": gzip.compress(CLOCK.encode()),
                  "a.routetest": b"load b.wrl", "b.wrl": CLOCK.encode()}
        for name, content in scenes.items():
            self.write(name, content)
            for command in WRITERS:
                with self.subTest(command=command, name=name):
                    self.assertIn("not overwritten", self.vobroute(*command.split(), name, status=1).stderr)
                    self.assertEqual((self.folder / name).read_bytes(), content)

    def test_no_output_replaces_an_input_though_it_is_not_shown_or_has_another_name(self):
        image = png([[(255, 0, 0)]])
        self.write("f-0001.png", image)
        os.link(self.folder / "f-0001.png", self.folder / "same.png")
        self.write("part.wrl", CLOCK)
        self.write("a.wrl", wrl('Inline { url "part.wrl" } Switch { choice Shape { geometry Box {} '
                                'appearance Appearance { texture ImageTexture { url "f-0001.png" } } } }'))
        for command in ("render a.wrl --renderer cairo -o same.png", "render a.wrl --renderer cairo --to 1 -o f.png",
                        "convert a.wrl -o part.wrl"):
            self.assertIn("this command reads it", self.vobroute(*command.split(), status=1).stderr)
        self.assertEqual((self.folder / "f-0001.png").read_bytes(), image)
        self.assertEqual((self.folder / "part.wrl").read_text(), CLOCK)

    def test_an_earlier_output_is_replaced(self):
        self.write("b.wrl", CLOCK)
        for command in WRITERS[:4]:
            self.vobroute(*command.split(), "out")

    def test_convert_in_place_keeps_the_original_of_what_it_drops(self):
        for name, text in (("a.wrl", wrl("Grop {}")), ("b.wrl", wrl("Group {} # why")), ("c.x3d", x3d("<!-- why -->")),
                           ("d.wrl", "# A licence\n" + wrl("Group {}"))):
            self.write(name, text)
            self.assertIn(f"kept as {name}.orig", self.vobroute("convert", name, "-o", name).stderr)
            self.assertEqual((self.folder / f"{name}.orig").read_text(), text)

    def test_an_earlier_original_is_kept_too(self):
        self.write("a.wrl.orig", "first")
        self.write("a.wrl", wrl("# second"))
        self.assertIn("a.wrl.orig.2", self.vobroute("convert", "a.wrl", "-o", "a.wrl").stderr)
        self.assertEqual((self.folder / "a.wrl.orig").read_text(), "first")

    def test_convert_in_place_keeps_no_copy_when_all_survives(self):
        self.write("a.wrl", wrl(r'WorldInfo { title "a \" # b" }'))
        self.write("b.x3d", x3d("<Group/>"))
        for name in ("a.wrl", "b.x3d"):
            self.assertEqual(self.vobroute("convert", name, "-o", name).stderr, "")
        self.assertEqual(sorted(os.listdir(self.folder)), ["a.wrl", "b.x3d"])


class Films(Case):
    def setUp(self):
        super().setUp()
        self.write("a.wrl", wrl("Background { skyColor 1 1 1 }"))

    def frame(self, film, *decoder):
        subprocess.run(["ffmpeg", "-v", "error", "-y", *decoder, "-i", film, "-frames:v", "1", "frame.png"],
                       cwd=self.folder, check=True, stdin=subprocess.DEVNULL)
        return Picture(self.folder / "frame.png")

    @needs_ffmpeg
    def test_a_film_is_kept_when_ffmpeg_only_talks(self):
        self.write("bin/ffmpeg", f'#!/bin/sh\necho "a library is old" >&2\nexec {shutil.which("ffmpeg")} "$@"\n').chmod(0o755)
        env = environment(PATH=f"{self.folder / 'bin'}:{os.environ['PATH']}")
        self.assertIn("a library is old", self.vobroute("render", "a.wrl", "-o", "a.mp4", *SMALL, env=env).stderr)
        self.assert_colour(self.frame("a.mp4")[5, 5], (255, 255, 255))

    @needs_ffmpeg
    def test_closed_standard_streams_stop_no_film(self):
        for name in ("a.gif", "a.webm", "a.mp4"):
            self.vobroute("render", "a.wrl", "-o", name, *SMALL, preexec_fn=lambda: os.closerange(0, 3))
            self.assert_colour(self.frame(name)[5, 5], (255, 255, 255))

    @needs_ffmpeg
    def test_odd_sides_are_made_even_with_the_pictures_own_edge(self):
        self.vobroute("render", "a.wrl", "-o", "a.mp4", *SMALL, "--size", "33x31")
        self.assert_colour(self.frame("a.mp4")[33, 31], (255, 255, 255))

    @needs_ffmpeg
    def test_webm_keeps_a_clear_sky(self):
        self.write("a.x3d", x3d("<Background transparency='1'/><Shape><Box/></Shape>"))
        self.vobroute("render", "a.x3d", "-o", "a.webm", *SMALL)
        frame = self.frame("a.webm", "-c:v", "libvpx-vp9")
        self.assert_colour((frame.alpha(1, 1), frame.alpha(16, 16)), (0, 255), 8)

    def test_a_percent_escape_is_no_place_for_the_number(self):
        for name, first in (("My%20deck.png", "My%20deck-0000.png"), ("a%20d%03d.png", "a%20d000.png")):
            self.vobroute("render", "a.wrl", "-o", name, *SMALL)
            self.assertTrue((self.folder / first).exists(), os.listdir(self.folder))

    def test_a_loop_starts_on_its_first_view(self):
        self.write("a.wrl", wrl("""DEF T TimeSensor { loop TRUE } DEF C ColorInterpolator { key [0 1] keyValue [1 0 0, 0 1 0] }
            Shape { appearance Appearance { material DEF M Material { diffuseColor 0 0 0 } } geometry Box {} }
            ROUTE T.fraction_changed TO C.set_fraction ROUTE C.value_changed TO M.emissiveColor"""))
        self.vobroute("render", "a.wrl", "-o", "f.png", *SMALL)
        self.assert_colour(Picture(self.folder / "f-0000.png")[16, 16], (255, 0, 0))

    def test_images_that_were_shown_make_room_and_come_back(self):
        for i in range(12):
            self.write(f"{i}.png", png([[(20 * i, 0, 0)] * 512] * 512))
        slides = "".join(f"<Shape><Appearance><ImageTexture url='{i}.png'/></Appearance><Box/></Shape>" for i in range(12))
        self.write("a.x3d", x3d(f"""<VobSwitch DEF='V' whichChoice='0' duration='0.3'>{slides}</VobSwitch>
            <TimeSensor DEF='T' loop='true' cycleInterval='12'/>
            <IntegerSequencer DEF='S' key='{" ".join(str(i / 12) for i in range(12))}' keyValue='{" ".join(map(str, range(12)))}'/>
            <ROUTE fromNode='T' fromField='fraction_changed' toNode='S' toField='set_fraction'/>
            <ROUTE fromNode='S' fromField='value_changed' toNode='V' toField='whichChoice'/>"""))
        limit = ("--max-memory", 4 << 20)
        self.vobroute("check", "a.x3d", "--strict", *limit)
        self.vobroute("render", "a.x3d", "-o", "f.png", "--size", "32x32", "--to", 15, "--fps", 4, *limit)
        for second in range(15):
            self.assert_colour(Picture(self.folder / f"f-{4 * second + 3:04}.png")[16, 16], (20 * (second % 12), 0, 0))


if __name__ == "__main__":
    unittest.main()
