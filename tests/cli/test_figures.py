"""Figures from the command line: their programs and files, documents, baking, and the checks on whole pictures."""
import gzip
import os
import shutil
import subprocess
import unittest

from support import TOP, Case, Picture, environment, png, x3d

VIEW = "<OrthoViewpoint fieldOfView='-4 -3 4 3'/>"
SMALL = ("--size", "160x120")
CLOCK = """<TimeSensor DEF='TIME' cycleInterval='4' loop='true'/>
<ROUTE fromNode='TIME' fromField='fraction_changed' toNode='V' toField='set_fraction'/>"""


def svg(body):
    return f"<svg xmlns='http://www.w3.org/2000/svg' width='400' height='300'>{body}</svg>"


def player(*scenes):
    inside = "".join(f"<VobScene>{scene}</VobScene>" for scene in scenes)
    return x3d(f"{VIEW}<VobSceneInterpolator DEF='V'>{inside}</VobSceneInterpolator>{CLOCK}")


class Figures(Case):
    def said(self, body, *flags, **options):
        return self.vobroute("check", self.write("scene/a.x3d", x3d(body)), *flags, **options).stderr

    def assert_alike(self, a, b):
        """But for a few pixels along edges."""
        apart = sum(max(abs(p - q) for p, q in zip(x, y)) > 100 for x, y in zip(a.pixels(), b.pixels()))
        self.assertLess(apart, sum(pixel != a[0, 0] for pixel in a.pixels()) // 30)


class Programs(Figures):
    def test_all_formulas_take_one_run_and_then_none(self):
        self.write("bin/node", f'#!/bin/sh\necho >>"{self.folder}/runs"\nexec "{shutil.which("node")}" "$@"\n').chmod(0o755)
        env = environment(PATH=f"{self.folder}/bin:{os.environ['PATH']}", XDG_CACHE_HOME=str(self.folder / "cache"))
        for _ in range(2):
            self.assertEqual(self.said("<VobMath tex='a'/><VobMath>b^2</VobMath>"
                                       "<VobText markup='markdown' string='so $c$'/>", env=env), "")
            self.assertEqual((self.folder / "runs").read_text(), "\n")

    def test_a_missing_program_is_named(self):
        env = environment(PATH="/nowhere", XDG_CACHE_HOME=str(self.folder / "cache"))
        said = self.said("<VobMath tex='a'/><VobText language='c' string='int a;'/>", env=env)
        self.assertIn("install the package nodejs", said)
        self.assertIn("install the package highlight", said)

    def test_tex_and_languages_load_nothing(self):
        self.write("scene/own.lang", 'io.open("ran", "w"):close()')
        for tex in r"\input{a.x3d}", r"\require{./own}", r"\def\a{\a\a}\a":
            self.assertIn("has a mistake", self.said(f"<VobMath tex='{tex}'/>"))
        self.assertIn("is unknown", self.said("<VobText language='scene/own.lang' string='a'/>"))
        self.assertFalse((self.folder / "ran").exists())


class Files(Figures):
    def test_text_comes_only_from_the_scenes_folder_the_current_one_or_the_root(self):
        self.write("private.c", "secret")
        self.write(".hidden/key", "secret")
        self.assertIn("outside the scene's folder", self.said("<VobText url='../.hidden/key'/>"))
        self.assertEqual(self.said("<VobText url='../private.c'/>"), "")
        inside = self.folder / "scene"
        self.assertIn("outside the scene's folder", self.vobroute("check", "a.x3d", cwd=inside).stderr)
        self.vobroute("check", "--strict", "a.x3d", "--root", "..", cwd=inside)

    def test_a_text_file_reads_alike_however_it_is_saved(self):
        self.write("a.x3d", player("<VobText key='t' url='t.txt#L2'/>"))
        self.write("a.routetest", 'load a.x3d\nexpect-text V "t" "größer"\nexpect-no-warnings\n')
        for encoding in "utf-8", "utf-8-sig", "utf-16":
            self.write("t.txt", "one\r\n\tgrößer\r\nthree".encode(encoding))
            self.vobroute("test", "a.routetest")

    def test_a_drawing_reads_only_what_the_scene_could(self):
        for name in "scene/art/red.png", "private":
            self.write(name, png([[(255, 0, 0)]]))
        self.write("scene/art/a.svgz", gzip.compress(svg(
            "<image href='red.png' width='200' height='300' preserveAspectRatio='none'/>"
            "<image href='../../private' x='200' width='200' height='300'/>").encode()))
        self.assertIn("outside the scene's folder", self.said(VIEW + "<VobDrawing url='art/a.svgz' size='8 6'/>"))
        picture = self.render("scene/a.x3d", *SMALL)
        self.assertEqual((picture[40, 60], picture[120, 60]), ((255, 0, 0), (0, 0, 0)))

    def test_an_outline_past_the_limit_cross_fades(self):
        dots = "".join(f"M{i / 500} 0h.001v1z" for i in range(1001))
        self.write("a.x3d", player(f"<VobPath key='a' d='{dots}'/>", "<VobCircle key='a'/>"))
        self.assertIn("so they cross-fade", self.vobroute("render", "a.x3d", "--at", 2, "-o", "a.png", *SMALL).stderr)

    def test_converting_keeps_text_and_colours(self):
        self.write("a.x3d", x3d("<VobText fill='#f80' size='1'>\n  a &lt; \"b\"\n    c\n</VobText>"))
        self.vobroute("convert", "a.x3d", "-o", "b.x3dv")
        self.vobroute("convert", "b.x3dv", "-o", "c.x3d")
        self.assert_same_picture(self.render("c.x3d", *SMALL), self.render("a.x3d", *SMALL))

    def test_the_readme_shows_its_example_as_it_is(self):
        self.assertIn((TOP / "examples/first.x3d").read_text(), (TOP / "README.md").read_text())

    def test_the_schema_takes_the_examples(self):
        subprocess.run(["xmllint", "--noout", "--quiet", "--schema", TOP / "doc/vobroute.xsd",
                        *sorted((TOP / "examples").glob("*.x3d"))], check=True)


class Output(Figures):
    SCENES = ("<VobPath key='a' d='M-3-2h3v3h-3z M-2-1v1h1v-1z' stroke='red' strokeWidth='.2'/>"
              "<VobText key='t' size='1' translation='0 2 0'>office hours</VobText>"
              "<VobMath key='m' size='1' tex='\\sqrt{\\frac{b}{a}}' translation='2 -1 0'/>"
              "<VobConnection from='t' to='m' bend='.3' dashes='.3 .1' width='.15' headSize='.4'/>",
              "<VobCircle key='a' fill='teal' translation='-2 0 0'/><VobText key='t' size='1'>hours</VobText>"
              "<VobMath key='m' size='1' tex='b' translation='3 -1 0'/>")

    def test_documents_agree_with_opengl_and_keep_their_text(self):
        self.write("a.x3d", player(*self.SCENES))
        for time in 2, 0:
            gl = self.render("a.x3d", "--at", time, "--size", "320x240")
            for name in "a.svg", "a.pdf":
                self.vobroute("render", "a.x3d", "--at", time, "--size", "320x240", "-o", name)
            subprocess.run(["rsvg-convert", "a.svg", "-o", "svg.png"], cwd=self.folder, check=True)
            subprocess.run(["pdftocairo", "-png", "-singlefile", "-scale-to", "320", "a.pdf", "pdf"], cwd=self.folder, check=True)
            for name in "svg.png", "pdf.png":
                with self.subTest(name, time=time):
                    self.assert_alike(gl, Picture(self.folder / name))
        self.assertIn(b"office hours", subprocess.check_output(["pdftotext", "a.pdf", "-"], cwd=self.folder))

    def test_baked_figures_morph_as_the_originals_do(self):
        self.write("a.x3d", player(*self.SCENES))
        self.assertEqual(self.vobroute("convert", "--bake", "a.x3d", "-o", "baked.x3d").stderr, "")
        baked = (self.folder / "baked.x3d").read_text()
        self.assertNotIn("<Vob", baked)
        self.assertIn("<CoordinateInterpolator", baked)
        for time in 0, 1.3, 2.7, 4:
            with self.subTest(time=time):
                self.assert_alike(self.render("a.x3d", "--at", time, *SMALL), self.render("baked.x3d", "--at", time, *SMALL))

    def test_a_baked_switch_steps(self):
        self.write("a.x3d", x3d("<VobSwitch DEF='V' whichChoice='0' loop='true'><VobCircle key='a'/>"
                                "<VobCircle key='a' fill='red'/></VobSwitch>"))
        self.vobroute("convert", "--bake", "a.x3d", "-o", "baked.x3d")
        self.write("a.routetest", "load baked.x3d\nsend V.previous TRUE\nat 1\nrun 2 10\nexpect V.whichChoice 1\n"
                                  "expect-pixel 320 240 255 0 0\n")
        self.vobroute("test", "a.routetest")

    def test_two_svg_files_morph(self):
        self.write("a.svg", svg("<rect id='r' width='100' height='300' fill='red'/>"))
        self.write("b.svg", svg("<rect id='r' x='300' width='100' height='300' fill='blue'/>"))
        self.vobroute("morph", "a.svg", "b.svg", "--at", 1, "-o", "half.png", *SMALL)
        half = Picture(self.folder / "half.png")
        self.assert_colour(half[80, 60], (128, 0, 128))
        self.assertEqual(half[50, 60], (255, 255, 255))
        self.assertIn("cannot read c.svg", self.vobroute("morph", "a.svg", "c.svg", "-o", "x.png", status=1).stderr)

    def test_a_picture_is_written_compared_and_its_difference_shown(self):
        self.write("a.routetest", "viewport 160 120\nload a.x3d\nexpect-picture a.png\n")
        self.write("a.x3d", x3d(VIEW + "<VobCircle/>"))
        self.assertIn("--update", self.vobroute("test", "a.routetest", status=1).stdout)
        self.vobroute("test", "--update", "a.routetest")
        self.write("a.x3d", x3d(VIEW + "<VobCircle translation='.02 0 0'/>"))
        self.vobroute("test", "a.routetest")
        self.write("a.x3d", x3d(VIEW + "<VobCircle/><VobCircle radius='.1' translation='2 0 0'/>"))
        self.assertIn("pixels differ", self.vobroute("test", "a.routetest", status=1).stdout)
        difference = Picture(self.folder / "a.diff.png")
        self.assertEqual((difference[120, 60], difference[80, 60]), ((255, 0, 0), (255, 255, 255)))

    def test_wrong_text_and_bounds_fail(self):
        self.write("a.x3d", player("<VobText key='t'>ab</VobText><VobBox key='b' fill='red'/>"))
        self.write("a.routetest", 'load a.x3d\nexpect-text V "t" "a"\nexpect-text V "t" "abc"\nexpect-text V "b" ""\n'
                                  'expect-bounds V "b" -1 -1 1 1\n')
        said = self.vobroute("test", "a.routetest", status=1).stdout
        for line in '"a", got "ab"', '"abc", got "ab"', "is no VobText", "got -0.5 -0.5 0.5 0.5":
            self.assertIn(line, said)


if __name__ == "__main__":
    unittest.main()
