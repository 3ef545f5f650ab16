"""A transition in which nothing moves is a mix of its two pictures, however the shapes lie on each other."""
import random
import unittest

from support import Case, Picture, x3d

FLAT = "<OrthoViewpoint fieldOfView='-5 -5 5 5'/><Background skyColor='.2 .4 0'/>"
SIZE = ("--size", "40x40")


def patch(colour, width, height, at="0 0 0", transparency=0):
    return (f"<Transform translation='{at}'><Shape><Appearance><UnlitMaterial emissiveColor='{colour}' "
            f"transparency='{transparency}'/></Appearance><Rectangle2D size='{width} {height}'/></Shape></Transform>")


def keyed(key, *content):
    return f"<VobTranslate key='{key}'>{''.join(content)}</VobTranslate>"


def scenes(*contents):
    return "".join(f"<VobScene>{content}</VobScene>" for content in contents)


def some_patches(dice, count):
    """No two are of one size, so none are blended."""
    return [patch(" ".join(str(dice.choice((0, .5, 1))) for _ in range(3)), 2 + index / 2, dice.randint(2, 8),
                  f"{dice.randint(-2, 2)} {dice.randint(-2, 2)} 0", dice.choice((0, 0, .5))) for index in range(count)]


class Fades(Case):
    def draw(self, body, *arguments):
        return self.render(self.write("scene.x3d", x3d(FLAT + body)), *SIZE, *arguments)

    def assert_mix(self, picture, *weighted, within=3):
        ends = [(weight, self.draw(f"<VobScene>{content}</VobScene>").pixels()) for weight, content in weighted]
        for pixel, *parts in zip(picture.pixels(), *(pixels for _, pixels in ends)):
            self.assert_colour(pixel, [sum(weight * part[i] for (weight, _), part in zip(ends, parts))
                                       for i in range(3)], within)

    def test_a_cross_fade_mixes_the_two_pictures(self):
        for seed in range(6):
            dice = random.Random(seed)
            pool = some_patches(dice, 6)
            ends = [keyed("card", *(each for each in pool if dice.random() < .6)) for _ in range(2)]
            for renderer, fraction in (("gl", .25), ("cairo", .7)):
                with self.subTest(seed=seed, renderer=renderer):
                    player = f"<VobSceneInterpolator fraction='{fraction}'>{scenes(*ends)}</VobSceneInterpolator>"
                    self.assert_mix(self.draw(player, "--renderer", renderer), (1 - fraction, ends[0]),
                                    (fraction, ends[1]))

    def test_what_enters_and_what_leaves_each_fade_as_one_picture(self):
        pool = some_patches(random.Random(1), 6)
        old, new = keyed("old", *pool[:2], keyed("label", pool[2])), keyed("new", *pool[3:])
        player = (f"<VobSceneInterpolator fraction='.5' exitAt='.625' enterAt='.25'>{scenes(old, new)}"
                  "</VobSceneInterpolator>")
        for renderer in ("gl", "cairo"):
            self.assert_mix(self.draw(player, "--renderer", renderer), (.2, old), (1 / 3, new), (.8 - 1 / 3, ""))

    def test_a_player_inside_a_fading_system_fades_with_it(self):
        plate, one, other = some_patches(random.Random(2), 3)
        inner = f"<VobSceneInterpolator fraction='.5'>{scenes(one, other)}</VobSceneInterpolator>"
        player = f"<VobSceneInterpolator fraction='.9'>{scenes('', keyed('a', plate, inner))}</VobSceneInterpolator>"
        self.assert_mix(self.draw(player), (.5, ""), (.25, plate + one), (.25, plate + other))

    def test_an_interrupted_cross_fade_mixes_the_picture_that_it_had_come_to(self):
        pool = some_patches(random.Random(3), 6)
        ends = [keyed("card", *pool[:2]), keyed("card", *pool[2:4]), keyed("card", *pool[4:])]
        for last in (0, 2):
            player = f"""<VobSwitch DEF='V' whichChoice='0' duration='2' easing='linear'>{scenes(*ends)}</VobSwitch>
                <TimeSensor DEF='T' cycleInterval='8' loop='true'/>
                <IntegerSequencer DEF='S' key='0 .1249 .2499' keyValue='0 1 {last}'/>
                <ROUTE fromNode='T' fromField='fraction_changed' toNode='S' toField='set_fraction'/>
                <ROUTE fromNode='S' fromField='value_changed' toNode='V' toField='whichChoice'/>"""
            self.vobroute("render", self.write("film.x3d", x3d(FLAT + player)), *SIZE, "--fps", 2, "--from", 2.5,
                          "--to", 3, "-o", "frame-%d.png")
            self.assert_mix(Picture(next(self.folder.glob("frame-*.png"))), (.375, ends[0]), (.375, ends[1]),
                            (.25, ends[last]))

    def test_staggered_cross_fades_stay_near_their_mix(self):
        def row(width, height):
            return "".join(keyed(i, patch("1 1 1", width, height, f"{i - 4.5} 0 0")) for i in range(10))

        picture = self.draw(f"<VobSceneInterpolator fraction='.5' stagger='.4'>{scenes(row(1, 2), row(.5, 4))}"
                            "</VobSceneInterpolator>")
        for i in range(10):
            self.assert_colour(picture[4 * i + 2, 20], (255, 255, 255), 12)

    def test_a_shape_that_stays_is_not_paired_with_a_new_one_of_its_kind(self):
        red, blue = patch("1 0 0", 4, 4), patch("0 0 1", 4, 4)
        other = keyed("other", patch("0 1 0", 1, 1, "4 4 0"))
        ends = keyed("card", red) + other, other + keyed("card", blue, red)
        for fraction in (.25, .75):
            player = f"<VobSceneInterpolator fraction='{fraction}'>{scenes(*ends)}</VobSceneInterpolator>"
            self.assert_colour(self.draw(player)[20, 20], (255, 0, 0))


if __name__ == "__main__":
    unittest.main()
