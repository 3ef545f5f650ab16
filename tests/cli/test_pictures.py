"""What a picture shows of texture coordinates, points, lines, glass, stretched viewpoints and far scenes."""
import unittest

from support import Case, x3d

FLAT = "<OrthoViewpoint fieldOfView='-5 -5 5 5'/>"
SIZE = ("--size", "100x100")
RED, GREEN, BLUE, WHITE, BLACK = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255), (0, 0, 0)
NEAREST = "<TextureProperties magnificationFilter='NEAREST_PIXEL' minificationFilter='NEAREST_PIXEL'/>"


def texture(image, more=""):
    return f"<PixelTexture image='{image}' {more}>{NEAREST}</PixelTexture>"


def shape(look, geometry):
    return f"<Shape><Appearance>{look}</Appearance>{geometry}</Shape>"


def unlit(colour, transparency=0):
    return f"<UnlitMaterial emissiveColor='{colour}' transparency='{transparency}'/>"


def square(*sets):
    """Each set holds one coordinate for the whole square, so it picks one texel."""
    points = "".join(f"<TextureCoordinate mapping='{name}' point='{f'{s} .5 ' * 4}'/>" for name, s in sets)
    return ("<IndexedFaceSet coordIndex='0 1 2 3'><Coordinate point='-4 -4 0 4 -4 0 4 4 0 -4 4 0'/>"
            f"<MultiTextureCoordinate>{points}</MultiTextureCoordinate></IndexedFaceSet>")


class Pictures(Case):
    def draw(self, body, *arguments):
        return self.render(self.write("scene.x3d", x3d(body)), *SIZE, *arguments)

    def in_both(self, body):
        for renderer in ("gl", "cairo"):
            yield self.draw(body, "--renderer", renderer)

    def test_each_layer_of_a_multitexture_has_its_own_coordinates(self):
        layers = texture("2 1 3 0xFF0000 0x000000") + texture("2 1 3 0x00FF00 0x0000FF")
        look = f"""<MultiTexture mode='"REPLACE" "ADD"'>{layers}</MultiTexture>"""
        self.assert_colour(self.draw(FLAT + shape(look, square(("", .25), ("", .75))))[50, 50], (255, 0, 255))
        self.assert_colour(self.draw(FLAT + shape(look, square(("", .25))))[50, 50], (255, 255, 0))

    def test_a_mapping_names_the_coordinates_and_the_transform(self):
        image = texture("2 1 3 0xFF0000 0x0000FF", "containerField='emissiveTexture'")
        look = f"<UnlitMaterial emissiveTextureMapping='b'>{image}</UnlitMaterial>"
        sets = square(("a", .25), ("b", .75))
        for name, colour in (("a", BLUE), ("b", RED)):
            moved = f"<TextureTransform mapping='{name}' translation='.5 0'/>"
            for picture in self.in_both(FLAT + shape(look + moved, sets)):
                self.assert_colour(picture[50, 50], colour)

    def test_a_point_with_properties_is_a_sprite(self):
        look = texture("1 2 3 0xFF0000 0x0000FF") + "<PointProperties pointSizeScaleFactor='30' pointSizeMaxValue='30'/>"
        picture = self.draw(FLAT + shape(look, "<PointSet><Coordinate point='0 0 0'/></PointSet>"))
        self.assert_colour(picture[50, 42], BLUE)
        self.assert_colour(picture[50, 58], RED)

    def test_a_line_takes_no_texture(self):
        look = unlit("0 1 0") + texture("1 1 3 0xFF0000") + "<LineProperties linewidthScaleFactor='5'/>"
        for picture in self.in_both(FLAT + shape(look, "<Polyline2D lineSegments='-4 0 4 0'/>")):
            self.assert_colour(picture[50, 50], GREEN)

    def test_dashes_run_on_from_segment_to_segment(self):
        look = unlit("1 1 1") + "<LineProperties linetype='2' linewidthScaleFactor='3'/>"
        short = " ".join(f"{x / 5} 0" for x in range(-20, 21))
        whole = self.in_both(FLAT + shape(look, "<Polyline2D lineSegments='-4 0 4 0'/>"))
        for picture, expected in zip(self.in_both(FLAT + shape(look, f"<Polyline2D lineSegments='{short}'/>")), whole):
            row = [picture[x, 50][0] > 127 for x in range(12, 88)]
            self.assertEqual(row, [expected[x, 50][0] > 127 for x in range(12, 88)])
            self.assertIn(False, row)

    def test_a_clear_texel_adds_none_of_its_colour(self):
        look = "<PixelTexture image='2 1 4 0xFF0000FF 0x00FF0000' repeatS='false'/>"
        for picture in self.in_both(FLAT + shape(look, "<Rectangle2D size='8 8'/>")):
            self.assert_colour(picture[50, 50], (125, 0, 0), 8)

    def test_glass_inside_glass_lies_between_its_sides(self):
        inner = shape(unlit("1 0 0", .5), "<Box size='2 2 2'/>")
        outer = shape(unlit("0 0 1", .5), "<Box size='6 6 6'/>")
        for z in (-1, 0, 1):
            moved = f"<Transform translation='0 0 {z}'>{inner}</Transform>"
            for body in (moved + outer, outer + moved):
                self.assert_colour(self.draw(FLAT + body)[50, 50], (64, 0, 128))

    def test_a_stretched_viewpoint_sees_what_is_stretched_with_it_as_before(self):
        body = "<Viewpoint position='3 2 9' orientation='0 1 0 .3'/>" + shape(unlit("1 1 1"), "<Box size='3 3 3'/>")
        stretched = self.draw(f"<Transform scale='3 1 .5' rotation='0 0 1 1'>{body}</Transform>")
        self.assert_same_picture(stretched, self.draw(body), 70)

    def test_a_clear_sky_is_clear_in_a_png_and_adds_no_colour(self):
        sky = "<Background skyColor='0 1 0' transparency='1'/>"
        for picture in self.in_both(FLAT + sky + shape(unlit("1 0 0", .75), "<Rectangle2D size='4 4'/>")):
            self.assertEqual(picture.alpha(5, 5), 0)
            self.assertAlmostEqual(picture.alpha(50, 50), 64, delta=2)
            self.assert_colour(picture[50, 50], RED)

    def test_a_scene_far_from_the_origin_is_drawn_as_one_near_it(self):
        def scene(at):
            turned = "<Transform rotation='1 1 0 .7'>" + shape("<Material/>", "<Box size='.2 .2 .2'/>") + "</Transform>"
            corners = " ".join(f"{at + x} {y} 0" for x, y in ((-.31, -.3), (-.19, -.3), (-.23, -.13)))
            face = f"<TriangleSet><CoordinateDouble point='{corners}'/></TriangleSet>"
            return (f"<Transform translation='{at} 0 0'><Viewpoint position='0 0 1'/>{turned}</Transform>"
                    + shape(unlit("1 1 0"), face))

        for far, near in zip(self.in_both(scene(6000000)), self.in_both(scene(0))):
            self.assert_colour(near[21, 80], (255, 255, 0))
            self.assert_same_picture(far, near, 70)


if __name__ == "__main__":
    unittest.main()
