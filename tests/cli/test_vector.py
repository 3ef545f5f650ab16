"""The Cairo renderer: it agrees with OpenGL on flat scenes, and its SVG keeps text as text."""
import math
import re
import unittest
import xml.etree.ElementTree as ElementTree
import zlib

from support import TOP, Case, x3d

SVG = "{http://www.w3.org/2000/svg}"
FLAT_EXAMPLES = {"buoys.x3d": 0, "cards.x3d": 2.5, "resort.x3d": 0, "rotation.x3d": 1, "talk.x3d": 0,
                 "algebra.x3d": 2.5, "code.x3d": 1.6, "tree.x3d": 4.5, "icons.x3d": 0.3, "sorting.x3d": 1.3}
SIZE = ("--size", "240x180")


def shape(geometry, look="<Material diffuseColor='1 .6 .2'/>", at="0 0 0", before=""):
    return (f"<Transform translation='{at}'>{before}<Shape><Appearance>{look}</Appearance>{geometry}</Shape>"
            "</Transform>")


def text(string, style=""):
    return f"<Text string='{string}'><FontStyle family='\"SANS\"' {style}/></Text>"


GLASS = "<Material diffuseColor='0 .5 1' transparency='.5'/>"
SQUARE = "<Coordinate point='-1 -1 0 1 -1 0 1 1 0 -1 1 0'/>"
INKS = "<Color color='1 0 0 0 1 0 0 0 1 1 1 0'/>"
STRIPES = " ".join("0xFF0000" if i % 64 < 32 else "0x00FF00" if i < 2048 else "0x0000FF" for i in range(4096))
FIGURES = "".join([
    shape("<Disk2D innerRadius='.4'/>", GLASS, "-3.5 2 .1"),
    shape("<Rectangle2D/>", at="-4 2.5 0"),
    shape("<Box size='2 2 .1'/>", at="-1 2.5 0"),
    shape("<ArcClose2D endAngle='4'/>", "<UnlitMaterial emissiveColor='0 1 0'/>", "-1 2.5 .06"),
    shape(f"<IndexedFaceSet coordIndex='0 1 2 3'>{SQUARE}{INKS}</IndexedFaceSet>", at="1.5 2.5 0"),
    shape(f"<IndexedFaceSet coordIndex='0 1 2 -1 0 2 3' colorPerVertex='false'>{SQUARE}{INKS}</IndexedFaceSet>",
          GLASS, "4 2.5 0"),
    shape("<Rectangle2D/>", f"<PixelTexture image='64 64 3 {STRIPES}'/>", "-4 0 0"),
    shape("<Rectangle2D/>", "<PixelTexture image='2 1 4 0xFF0000FF 0x00FF0080'/><TextureTransform scale='.5 1'/>",
          "-1 0 0"),
    shape("<Disk2D/>", "<PhysicalMaterial baseColor='.2 .4 .8' metallic='0'/>", "1.5 0 0", "<ClipPlane plane='1 1 0 .3'/>"),
    shape("<Circle2D/>", "<Material emissiveColor='1 1 0'/><LineProperties linewidthScaleFactor='5'/>", "4 0 0"),
    shape("<Polypoint2D point='0 0'/>", "<Material emissiveColor='1 0 1'/><PointProperties pointSizeScaleFactor='9' "
          "pointSizeMaxValue='9'/>", "4 0 0"),
    shape(text('"Ho"', "size='3' style='BOLD'"), at="-4 -3.8 0"),
    shape("<Rectangle2D size='4 2'/>", "<Material diffuseColor='.2 0 0' specularColor='.7 .7 .7' shininess='.9'/>", "3 -2.7 0"),
])


class Agreement(Case):
    def assert_agree(self, scene, *arguments):
        """Where OpenGL's picture has no edge the two are the same, and along edges each is near the other."""
        gl = self.render(scene, *SIZE, *arguments)
        cairo = self.render(scene, *SIZE, *arguments, "--renderer", "cairo")
        self.assertGreater(len(set(gl.pixels())), 8)
        wrong = []
        for y in range(1, gl.height - 1):
            for x in range(1, gl.width - 1):
                if gl[x, y] == cairo[x, y]:
                    continue
                around = zip(*(gl[x + dx, y + dy] for dx in (-1, 0, 1) for dy in (-1, 0, 1)))
                for near, value in zip(around, cairo[x, y]):
                    slack = 4 + (max(near) - min(near)) // 2
                    if not min(near) - slack <= value <= max(near) + slack:
                        wrong.append((x, y))
        # OpenGL's few samples miss a hairline now and then.
        self.assertLess(len(set(wrong)), gl.width * gl.height // 500, wrong[:20])

    def test_flat_figures_agree(self):
        self.assert_agree(self.write("flat.x3d", x3d("<Background skyColor='.1 .1 .3'/>" + FIGURES)))

    def test_they_agree_from_the_side_under_lamps_fog_and_sky(self):
        self.assert_agree(self.write("lit.x3d", x3d(
            "<Viewpoint position='4 0 10' orientation='0 1 0 .4'/><Fog visibilityRange='30' color='1 1 1'/>"
            "<Background skyColor='0 0 1 1 1 1' skyAngle='1.6' groundColor='0 0 0 0 1 0' groundAngle='1.4'/>"
            "<NavigationInfo headlight='false'/><PointLight location='-3 2 2' color='1 .5 .5'/>"
            "<SpotLight location='2 -1 5' beamWidth='.2' cutOffAngle='.6' ambientIntensity='.5'/>" + FIGURES)))

    def test_the_flat_examples_agree(self):
        for name, time in FLAT_EXAMPLES.items():
            with self.subTest(name):
                self.assert_agree(TOP / "examples" / name, "--at", time)


class Files(Case):
    def svg(self, body):
        done = self.vobroute("render", self.write("scene.x3d", x3d(body)), "-o", "out.svg", *SIZE)
        return ElementTree.parse(self.folder / "out.svg").getroot(), done.stderr

    def test_a_translucent_shape_has_no_seams(self):
        scene = self.write("disk.x3d", x3d(shape("<Disk2D outerRadius='9'/>", GLASS)))
        self.assertEqual(len(set(self.render(scene, *SIZE, "--renderer", "cairo").pixels())), 1)

    def test_a_ring_is_one_path_of_two_loops(self):
        root, messages = self.svg(shape("<Disk2D innerRadius='.5'/>"))
        paths = [path.get("d") for path in root.iter(SVG + "path")]
        self.assertEqual([path.count("Z") for path in paths], [2])
        self.assertEqual(messages, "")

    def test_round_shapes_are_true_curves(self):
        for geometry in "<Disk2D/>", "<Disk2D innerRadius='.5'/>", "<Circle2D/>", "<Arc2D/>", "<ArcClose2D/>":
            with self.subTest(geometry):
                root, _ = self.svg(shape(geometry))
                (path,) = [path.get("d") for path in root.iter(SVG + "path")]
                self.assertIn("C", path)
                self.assertLessEqual(path.count("L"), 1)
                # The first curve ends on the unit circle: 10 away, 180 pixels span 45 degrees.
                x, y = map(float, path.split("C")[1].split()[4:6])
                self.assertAlmostEqual(math.hypot(x - 120, y - 90), 9 / math.tan(math.pi / 8), delta=0.01)

    def test_a_foreshortened_or_cut_disk_is_a_polygon(self):
        tilted = f"<Transform rotation='0 1 0 1'>{shape('<Disk2D/>')}</Transform>"
        for body in tilted, shape("<Disk2D/>", before="<ClipPlane plane='1 0 0 0'/>"):
            root, _ = self.svg(body)
            (path,) = [path.get("d") for path in root.iter(SVG + "path")]
            self.assertNotIn("C", path)
            self.assertGreater(path.count("L"), 40)

    def test_text_stays_text_and_is_escaped(self):
        root, _ = self.svg(shape(text('"&lt;/text&gt;&lt;script&gt; &amp; é" "stroke-miterlimit:1000000"', "size='.3'")))
        lines = list(root.iter(SVG + "text"))
        self.assertEqual([line.text for line in lines], ["</text><script> & é", "stroke-miterlimit:1000000"])
        self.assertEqual(lines[0].get("fill"), "#ff9933")
        x, y = map(float, lines[0].get("transform").rstrip(")").split()[-2:])
        self.assertEqual((round(x), round(y)), (120, 90))
        self.assertEqual(list(root.iter(SVG + "path")), [])

    def test_text_keeps_its_place_in_the_order_and_its_clip(self):
        root, _ = self.svg(shape("<Disk2D/>", at="0 0 1") + shape(text('"over"'), at="0 0 2") +
                           shape(text('"under"'), before="<ClipPlane plane='-1 1 0 1'/>"))
        drawn = [part for child in root if child.tag != SVG + "defs" for part in child.iter()]
        self.assertEqual([part.text for part in drawn if part.tag in (SVG + "text", SVG + "path")],
                         ["under", None, "over"])
        clipped = [line.text for group in drawn if group.get("clip-path") for line in group.iter(SVG + "text")]
        self.assertEqual(set(clipped), {"under"})

    def test_shapes_that_cut_through_each_other_get_a_warning(self):
        _, messages = self.svg(shape("<Sphere/>") + shape("<Box/>", at="1 0 0"))
        self.assertEqual(messages.count("depth is only approximated"), 1)

    def test_a_pdf_is_one_whole_page_with_no_image(self):
        self.vobroute("render", self.write("scene.x3d", x3d(shape(text('"page"')))), "-o", "out.pdf", *SIZE)
        data = (self.folder / "out.pdf").read_bytes()
        self.assertTrue(data.startswith(b"%PDF-") and data.rstrip().endswith(b"%%EOF"))
        self.assertNotIn(b"/Subtype /Image", data)
        self.assertNotIn(b"/CreationDate", data)

    def test_text_in_a_pdf_can_be_searched(self):
        self.vobroute("render", self.write("scene.x3d", x3d(shape(text('"page"')))), "-o", "out.pdf", *SIZE)
        streams = re.findall(rb"stream\n(x.*?)endstream", (self.folder / "out.pdf").read_bytes(), re.DOTALL)
        self.assertTrue(any(b"(page)" in zlib.decompress(stream) for stream in streams))


if __name__ == "__main__":
    unittest.main()
