"""`convert --bake`: the baked file has only standard nodes, and plays as the original does."""
import math
import re
import unittest

from support import TOP, Case, x3d

CLOCK = """<TimeSensor DEF='TIME' cycleInterval='4' loop='true'/>
<ROUTE fromNode='TIME' fromField='fraction_changed' toNode='V' toField='set_fraction'/>"""
POINT = (1, 0.5, 0.25)


def square(colour, more=""):
    return f"<Shape><Appearance><UnlitMaterial emissiveColor='{colour}'/></Appearance><Rectangle2D {more}/></Shape>"


def player(*scenes, fields=""):
    inside = "".join(f"<VobScene>{scene}</VobScene>" for scene in scenes)
    return f"<VobSceneInterpolator DEF='V' {fields}>{inside}</VobSceneInterpolator>" + CLOCK


def probe(transform):
    """A Script that prints where the Transform has put POINT, after each cascade."""
    return f"""<Script DEF='PROBE'><field name='tick' type='SFTime' accessType='inputOnly'/>
        <field name='t' type='SFNode' accessType='initializeOnly'><Transform USE='{transform}'/></field>
        <![CDATA[ecmascript: function eventsProcessed() {{
            var m = new SFMatrix4f();
            m.setTransform(t.translation, t.rotation, t.scale, t.scaleOrientation);
            print('point ' + m.multVecMatrix(new SFVec3f{POINT}));
        }}]]></Script><ROUTE fromNode='TIME' fromField='time' toNode='PROBE' toField='tick'/>"""


class Baking(Case):
    def bake(self, scene):
        """The warnings; the file is baked.x3d."""
        source = scene if not isinstance(scene, str) else self.write("scene.x3d", x3d(scene))
        said = self.vobroute("convert", "--bake", source, "-o", "baked.x3d").stderr
        self.assertNotRegex((self.folder / "baked.x3d").read_text(), "<Vob|<InterpolatorInterpolator")
        self.vobroute("check", "--strict", "baked.x3d")
        return said

    def check(self, scene, lines):
        self.write("a.routetest", f'load "{scene}"\n' + "\n".join(lines) + "\n")
        self.vobroute("test", "a.routetest")

    def assert_same_path(self, source, key, transform, player_name="V", seconds=4, rate=7):
        """Within 1% of the distance between the two farthest places, which is less than that travelled."""
        baked = (self.folder / "baked.x3d").read_text()
        self.write("probed.x3d", baked.replace("</Scene>", probe(transform) + "</Scene>"))
        said = self.vobroute("trace", "probed.x3d", "--to", seconds, "--fps", rate).stderr
        points = [tuple(map(float, found.split())) for found in re.findall(r"point (.*)", said)]
        self.assertEqual(len(points), seconds * rate + 1)
        bound = max(math.dist(a, b) for a in points for b in points) / 100
        self.assertGreater(bound, 0.005)
        lines = []
        for tick, point in list(enumerate(points))[1:]:
            local, drawn = (" ".join(map(str, numbers)) for numbers in (POINT, point))
            lines += [f"at {tick / rate}", f'expect-point {player_name} "{key}" {local} -> {drawn} within {bound / max(1, *map(abs, point))}']
        self.check(source, lines)

    def test_the_main_example_keeps_its_positions_and_its_clicks(self):
        source = TOP / "examples/cards.x3d"
        self.assertEqual(self.bake(source), "")
        for key in ("mercury", "neptune"):
            self.assert_same_path(source, key, key.upper(), "VIEW", seconds=12)
        self.assertRegex((self.folder / "baked.x3d").read_text(), r"fromField='isActive' toNode='BooleanToggle")

    def test_every_kind_of_motion_keeps_its_positions(self):
        for name, scenes in {
            "many turns": ["<VobRotate key='r'><VobTranslate key='a' translation='3 0 0'/></VobRotate>",
                           "<VobRotate key='r' angle='130'><VobTranslate key='a' translation='2 0 0'/></VobRotate>"],
            "point-wise through nothing": ["<VobTranslate key='a'/>", "<VobRotate key='a' angle='3.14159'/>"],
            "shear": ["<VobScale key='a' scale='3 1 0.5'/>",
                      "<VobAffine key='a' matrix='1 2 0 0  0 1 1 0  -1 0 2 0  4 0 1 1'/>",
                      "<Transform rotation='1 1 0 2'><VobScale key='a' scale='-1 2 1'/></Transform>"],
            "layouts": ["<VobLayout type='row'><VobTranslate key='b'/><VobTranslate key='a'/></VobLayout>",
                        "<VobLayout type='ring' radius='3'><VobTranslate key='a'/><VobTranslate key='b'/></VobLayout>"],
        }.items():
            with self.subTest(name):
                self.assertEqual(self.bake(player(*scenes, fields="arc='0.2' stagger='0.3'")), "")
                self.assert_same_path("scene.x3d", "a", "V_a")

    def test_colours_blend_and_systems_fade(self):
        self.bake("<OrthoViewpoint fieldOfView='-4 -3 4 3'/>" + player(
            f"<VobTranslate key='a'>{square('1 0 0')}</VobTranslate>"
            f"<VobTranslate key='old' translation='-3 0 0'>{square('1 1 1')}</VobTranslate>",
            f"<VobTranslate key='a'>{square('0 0 1')}</VobTranslate>"
            f"<VobTranslate key='new' translation='3 0 0'>{square('0 1 0')}</VobTranslate>"
            "<VobTranslate key='p' translation='-2 2 0'/><VobTranslate key='q' translation='2 2 0'/>"
            "<VobConnection from='\"p\"' to='\"q\"' width='0.5' color='1 1 0'/>"))
        for scene in ("scene.x3d", "baked.x3d"):
            self.check(scene, ["at 0.4", "expect-pixel 80 240 128 128 128", "expect-pixel 560 240 0 0 0",
                               "expect-pixel 320 80 0 0 0",
                               "at 1", "expect-pixel 320 240 191 0 64", "expect-pixel 80 240 0 0 0",
                               "at 3.6", "expect-pixel 320 240 26 0 230", "expect-pixel 560 240 0 128 0",
                               "at 4", "expect-pixel 320 80 255 255 0"])

    def test_a_switch_keeps_its_fields_and_its_easing(self):
        views = "".join(f"<VobScene><VobTranslate key='a' translation='{x} 0 0'/></VobScene>" for x in (0, 10, 30))
        said = self.bake(f"<VobSwitch DEF='S' whichChoice='1' duration='2'>{views}</VobSwitch>")
        self.assertIn("interruptions are not baked", said)
        self.check("baked.x3d", ["expect S_a.translation 10 0 0", "send S.whichChoice 2", "at 1", "at 1.5",
                                 "expect S.isActive TRUE", "expect S.fraction_changed 0.25",
                                 "expect S_a.translation 13.125 0 0 within 0.01", "at 3.5", "expect S_a.translation 30 0 0",
                                 "expect S.isActive FALSE", "send S.whichChoice 0", "at 4", "at 5",
                                 "expect S_a.translation 15 0 0 within 0.01"])

    def test_an_interpolator_interpolator_keeps_its_name_and_values(self):
        self.bake("<InterpolatorInterpolator DEF='V' key='0 0.25 1'/><ScalarInterpolator DEF='OUT' key='0 1' keyValue='0 8'/>"
                  "<ROUTE fromNode='V' fromField='fraction_changed' toNode='OUT' toField='set_fraction'/>" + CLOCK)
        self.check("baked.x3d", ["at 0.5", "expect V.value_changed 0.5", "at 1", "expect V.value_changed 0",
                                 "at 1.75", "expect OUT.value_changed 2"])

    def test_routes_reach_into_and_out_of_a_proto_that_held_a_system(self):
        self.bake(f"""<ProtoDeclare name='Tile'><ProtoInterface>
            <field name='colour' type='SFColor' accessType='inputOutput' value='1 0 0'/>
            <field name='touchTime' type='SFTime' accessType='outputOnly'/></ProtoInterface><ProtoBody>
            <VobTranslate key='a'><TouchSensor><IS><connect nodeField='touchTime' protoField='touchTime'/></IS></TouchSensor>
              <Shape><Rectangle2D/><Appearance><UnlitMaterial><IS><connect nodeField='emissiveColor' protoField='colour'/></IS>
              </UnlitMaterial></Appearance></Shape></VobTranslate></ProtoBody></ProtoDeclare>
            {player("<ProtoInstance DEF='TILE' name='Tile'/>", "<ProtoInstance USE='TILE'/>")}
            <ColorInterpolator DEF='PAINT' key='0' keyValue='0 1 0'/><TimeSensor DEF='LATER'/>
            <ROUTE fromNode='LATER' fromField='fraction_changed' toNode='PAINT' toField='set_fraction'/>
            <ROUTE fromNode='PAINT' fromField='value_changed' toNode='TILE' toField='colour'/>
            <ROUTE fromNode='TILE' fromField='touchTime' toNode='LATER' toField='startTime'/>""")
        self.check("baked.x3d", ["send PAINT.set_fraction 0", "pointer press 320 240", "at 1", "pointer release 320 240",
                                 "at 3", "expect LATER.startTime @3", "expect-pixel 320 240 0 255 0"])

    def test_an_anchor_around_a_system_stays_around_it(self):
        self.bake("<Viewpoint/><Viewpoint DEF='FAR' position='0 0 50'/>" + player(
            f"<Anchor url='\"#FAR\"'><VobTranslate key='a'>{square('1 1 1')}</VobTranslate></Anchor>"))
        self.check("baked.x3d", ["pointer press 320 240", "at 1", "pointer release 320 240", "at 2", "expect FAR.isBound TRUE"])

    def test_what_cannot_be_baked_is_reported(self):
        said = self.bake(player("<VobBox key='a' DEF='BOX' clip='true'><VobFisheye/></VobBox>", "") +
                         "<PositionInterpolator DEF='P'/>"
                         "<ROUTE fromNode='P' fromField='value_changed' toNode='BOX' toField='translation'/>")
        for words in ("clipping is not baked", "bending is not baked", 'route to "translation" is not baked'):
            self.assertIn(words, said)

    def test_flat_shapes_keep_their_order_at_the_ends_and_on_the_way(self):
        def card(key, colour, x):
            shapes = square(colour, "size='4 4'") + square("1 1 1", "size='.5 .5'")
            return f"<VobTranslate key='{key}' translation='{x} 0 0'>{shapes}</VobTranslate>"

        self.bake(player(card("a", "1 0 0", -1) + card("b", "0 0 1", 1), card("b", "0 0 1", 1) + card("a", "1 0 0", -1)))
        for at in (0, 1, 3, 3.99):
            self.assert_same_picture(*(self.render(name, "--size", "40x30", "--at", at) for name in ("baked.x3d", "scene.x3d")), 12)
        lifts = re.findall(r"translation='0 0 (0\.\d+)", (self.folder / "baked.x3d").read_text())
        self.assertTrue(lifts and all(float(lift) < 0.01 for lift in lifts))

    def test_a_long_deck_grows_with_its_slides_and_still_jumps(self):
        sizes = []
        for count in (100, 200):
            views = "".join(f"<VobScene><VobTranslate key='a' translation='{i} 0 0'/></VobScene>" for i in range(count))
            self.assertIn("between neighbours", self.bake(f"<VobSwitch DEF='S' whichChoice='3' easing='linear' duration='1'>{views}</VobSwitch>"))
            sizes.append((self.folder / "baked.x3d").stat().st_size)
        self.assertLess(sizes[1], 2.5 * sizes[0])
        lines = ["expect S_a.translation 3 0 0"]
        for step, (choice, on_the_way) in enumerate(((4, 3.25), (3, 3.75), (199, 3), (0, 149.25))):
            lines += [f"send S.whichChoice {choice}", f"at {2 * step + 1}", f"at {2 * step + 1.25}",
                      f"expect S_a.translation {on_the_way} 0 0 within 0.01", f"at {2 * step + 2.5}",
                      f"expect S_a.translation {choice} 0 0"]
        self.check("baked.x3d", lines)


if __name__ == "__main__":
    unittest.main()
