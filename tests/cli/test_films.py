"""What makes `render` fast must not change a frame: jobs, repeats that are not drawn, our own YUV, and pieces."""
import re
import shutil
import subprocess
import unittest

from support import NO_OPENGL, PROGRAM, TIMEOUT, TOP, Case, Picture, environment, png, x3d

CARDS = TOP / "examples/cards.x3d"
SMALL = ("--size", "96x72")
needs_ffmpeg = unittest.skipUnless(shutil.which("ffprobe"), "needs ffmpeg")


def changing(body, kind, values, target):
    """The field rests for a second, changes for one, and rests again, while its clock runs on."""
    node, field = target.split(".")
    return x3d(f"""{body}<TimeSensor DEF='CLOCK' cycleInterval='3' loop='true'/>
      <{kind} DEF='WAY' key='0 0.34 0.66 1' keyValue='{values[0]} {values[0]} {values[1]} {values[1]}'/>
      <ROUTE fromNode='CLOCK' fromField='fraction_changed' toNode='WAY' toField='set_fraction'/>
      <ROUTE fromNode='WAY' fromField='value_changed' toNode='{node}' toField='{field}'/>""")


def box(appearance="<Material DEF='PAINT'/>"):
    return f"<Shape><Appearance>{appearance}</Appearance><Box size='4 4 4'/></Shape>"


CHECKS = "<PixelTexture image='2 2 1 0 255 255 0'/>"
COLOURS, SHARES, PLACES = ("1 0 0", "0 0 1"), ("0.2", "0.9"), ("0 0 10", "2 0 10")
CHANGES = {
    "place": changing(f"<Transform DEF='T'>{box()}</Transform>", "PositionInterpolator", ("0 0 0", "2 0 0"), "T.translation"),
    "material": changing(box(), "ColorInterpolator", COLOURS, "PAINT.diffuseColor"),
    "camera": changing(f"<Viewpoint DEF='V'/>{box()}", "PositionInterpolator", PLACES, "V.position"),
    "light": changing(f"<NavigationInfo headlight='false'/><DirectionalLight DEF='L'/>{box()}", "ScalarInterpolator", SHARES,
                      "L.intensity"),
    "sky": changing("<Background DEF='B' skyColor='1 1 1'/>", "ScalarInterpolator", SHARES, "B.transparency"),
    "fog": changing(f"<Fog DEF='F' visibilityRange='12'/>{box()}", "ColorInterpolator", COLOURS, "F.color"),
    "points": changing("<Shape><TriangleSet><Coordinate DEF='C' point='0 0 0 3 0 0 0 3 0'/></TriangleSet></Shape>",
                       "CoordinateInterpolator", ("0 0 0 3 0 0 0 3 0", "0 0 0 3 0 0 3 3 0"), "C.point"),
    "texture": changing(box(CHECKS + "<TextureTransform DEF='M'/>"), "ScalarInterpolator", SHARES, "M.rotation"),
    "hatch": changing(box("<Material/><FillProperties DEF='H'/>"), "ColorInterpolator", COLOURS, "H.hatchColor"),
    "opacity": changing(f"<VobScene><VobTranslate DEF='G'>{box()}</VobTranslate></VobScene>", "ScalarInterpolator", SHARES,
                        "G.opacity"),
    # A curve's triangles follow its size on the screen, and must not follow the sizes that it had before.
    "zoom": changing("<Transform DEF='T'><VobScene><VobCircle radius='1'/></VobScene></Transform>", "PositionInterpolator",
                     ("4 4 1", "0.8 0.8 1"), "T.scale"),
}


class Films(Case):
    def frames(self, scene, *arguments):
        shutil.rmtree(self.folder / "frames", ignore_errors=True)
        (self.folder / "frames").mkdir()
        self.vobroute("render", scene, "-o", "frames/%04d.png", *arguments)
        return [path.read_bytes() for path in sorted(self.folder.glob("frames/*"))]

    def tool(self, *command):
        return subprocess.run(command, cwd=self.folder, capture_output=True, check=True, timeout=TIMEOUT).stdout

    def decoded(self, name, pixels="gray"):
        return self.tool("ffmpeg", "-v", "error", "-i", name, "-an", "-fps_mode", "passthrough", "-f", "rawvideo", "-pix_fmt", pixels, "-")

    def test_any_number_of_jobs_gives_the_same_frames(self):
        arguments = ("--from", 1, "--to", 4, "--fps", 3, "--size", "320x240")
        alone = self.frames(CARDS, *arguments, "--jobs", 1)
        self.assertEqual(len(alone), 9)
        self.assertGreater(len(set(alone)), 4)
        for jobs in 2, 7:
            self.assertEqual(self.frames(CARDS, *arguments, "--jobs", jobs), alone)
        self.assertIn("--jobs takes a whole number from 1", self.vobroute("render", CARDS, "-o", "a.png", "--jobs", 0, status=2).stderr)

    @needs_ffmpeg
    def test_any_number_of_jobs_gives_the_same_film(self):
        for jobs in 1, 3:
            self.vobroute("render", CARDS, "-o", f"{jobs}.mp4", "--from", 1, "--to", 2, "--fps", 5, "--jobs", jobs)
        self.assertEqual((self.folder / "1.mp4").read_bytes(), (self.folder / "3.mp4").read_bytes())

    def test_a_frame_is_repeated_only_while_nothing_changes(self):
        for name, scene in CHANGES.items():
            with self.subTest(name):
                self.write("a.x3d", scene)
                frames = self.frames("a.x3d", "--to", 3, "--fps", 2, *SMALL)
                self.assertEqual([frames.index(frame) for frame in frames], [0, 0, 0, 3, 4, 4])
                self.assertEqual(self.frames("a.x3d", "--from", 2.5, "--to", 3, "--fps", 2, *SMALL), frames[5:])

    def test_plain_frames_need_no_opengl_and_others_say_what_to_install(self):
        self.vobroute("render", CARDS, "-o", "a.png", "--at", 2, env=environment(**NO_OPENGL))
        self.assertGreater(len(set(Picture(self.folder / "a.png").rows[240])), 3)
        self.write("ball.x3d", x3d("<Shape><Appearance><Material/></Appearance><Sphere/></Shape>"))
        for arguments in ("ball.x3d",), (CARDS, "--renderer", "gl"):
            done = self.vobroute("render", *arguments, "-o", "b.png", env=environment(**NO_OPENGL), status=1)
            self.assertIn("libegl-mesa0", done.stderr)

    def test_frames_before_an_error_are_written(self):
        (self.folder / "a-0003.png").mkdir()
        self.vobroute("render", CARDS, "-o", "a.png", "--to", 1, "--fps", 6, "--jobs", 8, *SMALL, status=1)
        self.assertEqual([path.is_file() for path in sorted(self.folder.glob("a-*"))], [True, True, True, False])

    @needs_ffmpeg
    def test_ffmpeg_gets_the_planes_that_it_would_have_made(self):
        self.write("tools/ffmpeg", "#!/bin/sh\nexec /bin/cat\n").chmod(0o755)
        self.write("noise.png", png([[((x * 37 + y) % 256, y * 91 % 256, x * y * 13 % 256, 255 - x) for x in range(40)]
                                     for y in range(30)]))
        self.write("a.x3d", x3d("<Background transparency='1'/>" + box("<ImageTexture url='noise.png'/>")))
        size = ("--size", "131x67", "--to", 0.01)
        self.vobroute("render", "a.x3d", "-o", "planes.webm", *size, env=environment(PATH=str(self.folder / "tools")))
        self.vobroute("render", "a.x3d", "-o", "a%d.png", *size)
        filters = ("format=gbrap,pad=132:68,fillborders=right=1:bottom=1:mode=smear,"
                   "scale=out_color_matrix=bt709:flags=area+accurate_rnd+full_chroma_inp")
        wanted = self.tool("ffmpeg", "-v", "error", "-i", "a0.png", "-vf", filters, "-f", "rawvideo", "-pix_fmt", "yuva420p", "-")
        planes = (self.folder / "planes.webm").read_bytes()
        self.assertEqual(len(planes), len(wanted))
        self.assertLessEqual(max(abs(a - b) for a, b in zip(planes, wanted)), 1)

    @needs_ffmpeg
    @unittest.skipUnless(shutil.which("parallel") and shutil.which("rsync"), "needs GNU parallel and rsync")
    def test_the_manuals_pieces_join_with_no_seam(self):
        recipe = re.search(r"```sh\n(seq .*?)```", (TOP / "doc/commands.md").read_text(), re.S)[1]
        smaller = {"seq 0 10 590": "seq 0 1 2", "+ 10": "+ 1", "duration 10": "duration 1", "--to 600": "--to 3",
                   "1920x1080": "96x72"}
        for old, new in smaller.items():
            self.assertIn(old, recipe)
            recipe = recipe.replace(old, new)
        tone = "<AudioDestination><OscillatorSource frequency='440' startTime='1' gain='0.5'/></AudioDestination>"
        self.write("film.x3d", changing(f"{tone}<Transform DEF='T'>{box()}</Transform>", "PositionInterpolator",
                                        ("-4 0 0", "4 0 0"), "T.translation").replace("0 0.34 0.66 1", "0 0 1 1"))
        self.write("tools/vobroute", f"#!/bin/sh\nexec '{PROGRAM}' \"$@\"\n").chmod(0o755)
        # Each host is a folder here. It sets HOME and SHELL as sshd does: parallel starts its jobs with $SHELL.
        self.write("tools/ssh", f"""#!/bin/sh
            while [ "$1" != one ] && [ "$1" != two ]; do shift; done
            export SHELL=/bin/sh HOME='{self.folder}'/$1; mkdir -p "$HOME"; cd "$HOME"; shift
            [ "$1" != -- ] || shift
            exec sh -c "$*"
            """).chmod(0o755)
        done = subprocess.run(["env", "-u", "SHELL", "bash", "-ec", recipe], cwd=self.folder, check=False, capture_output=True,
                              text=True, timeout=TIMEOUT, stdin=subprocess.DEVNULL,
                              env=environment(PATH=f"{self.folder}/tools:{environment()['PATH']}", HOME=str(self.folder)))
        self.assertEqual(done.returncode, 0, done.stderr)

        times = self.tool("ffprobe", "-v", "error", "-select_streams", "v", "-show_entries", "packet=pts_time", "-of", "csv=p=0", "film.mp4")
        times = sorted(map(float, times.split()))
        self.assertEqual([round(time * 30, 1) for time in times], list(range(90)))
        self.vobroute("render", "film.x3d", "-o", "whole.mp4", "--to", 3, *SMALL)
        self.assertTrue(any(self.tool("ffmpeg", "-v", "error", "-i", "piece-1.mp4", "-vn", "-f", "s16le", "-")))
        joined, whole = self.decoded("film.mp4"), self.decoded("whole.mp4")
        self.assertEqual(len(joined), len(whole))
        self.assertLess(max(abs(a - b) for a, b in zip(joined, whole)), 40)


if __name__ == "__main__":
    unittest.main()
