"""The real window: time, the camera, keys and saved files."""
import os
import re
import shutil
import subprocess
import time
import unittest
from pathlib import Path

from support import Case, x3d
from window_support import BAR, BLUE, GREEN, HEIGHT, LAMP, RED, VIEW, WHITE, WIDTH, WindowCase, lamp, route, tile

# The card swings from x = -1 to 1 and back, and always covers the middle of the picture.
CARD = VIEW + f"""
<TimeSensor DEF='TIME' cycleInterval='4' loop='true'/>
<InterpolatorInterpolator DEF='II' key='0 0.5 1'/>
<VobSceneInterpolator DEF='VIEW'>
  <VobScene><VobTranslate key='card' translation='-1 0 0'>
    <Group DEF='CARD'><TouchSensor DEF='TOUCH'/>{tile('1 0 0', '3 1')}</Group>
  </VobTranslate></VobScene>
  <VobScene><VobTranslate key='card' translation='1 0 0'><Group USE='CARD'/></VobTranslate></VobScene>
</VobSceneInterpolator>
""" + route("TIME.fraction_changed", "II.set_fraction") + route("II.value_changed", "VIEW.set_fraction") \
    + lamp("TOUCH.touchTime")


def crawler(colour):
    """A tile that starts at x = -3 and goes right by 5 pixels a second, for 60 s."""
    return (VIEW + f"<Transform DEF='PLACE' translation='-3 0 0'>{tile(colour)}</Transform>"
            "<TimeSensor DEF='TIME' cycleInterval='60' startTime='1102701600'/>"
            "<PositionInterpolator DEF='WAY' key='0 1' keyValue='-3 0 0 3 0 0'/>"
            + route("TIME.fraction_changed", "WAY.set_fraction") + route("WAY.value_changed", "PLACE.translation"))


def shows_error(screen):
    red, green, _ = screen[WIDTH // 2, 14]
    return red > 100 > green


class Window(WindowCase):
    def test_the_title_is_utf8_whatever_the_name_of_the_file(self):
        self.play(VIEW, os.fsdecode(b"caf\xe9 scene.x3d"))
        self.assertEqual(self.xdotool("getwindowname", self.window), "caf\ufffd scene.x3d - vobroute\n")

    def test_a_click_on_a_moving_card_has_its_effect_and_is_replayed(self):
        self.play(CARD)
        first = self.see(lambda screen: screen.span(RED), "the card")
        self.see(lambda screen: screen.span(RED) not in (None, first), "the card to move")
        self.assertEqual(self.screen()[LAMP], BLUE)
        self.xdotool(*self.point(200, 150), "click", 1)
        self.see_colour(LAMP, GREEN)

        self.xdotool("key", "space", "Home")
        self.see_colour(LAMP, BLUE)
        self.xdotool("key", *["shift+Right"] * 12)
        self.see_colour(LAMP, GREEN)
        self.quit()
        self.assertEqual(self.errors(), "")

    def test_time_pauses_steps_and_is_scrubbed_both_ways(self):
        self.play(crawler("1 0 0"))
        self.xdotool("key", "space", "Home")
        self.see_span(RED, (25, 50))
        self.xdotool("key", "Right", "Right", "Right")
        self.see_span(RED, (40, 50))
        self.xdotool("key", "Left")
        self.see_span(RED, (35, 50))
        self.xdotool("key", "--delay", 0, *["period"] * 12)
        self.see_span(RED, (36, 50))

        self.drag(BAR, (WIDTH - 1, BAR[1]))
        self.see(lambda screen: (screen.span(RED) or (0,))[0] >= 75, "the end of the bar")
        self.drag(BAR, (0, BAR[1]))
        self.see_span(RED, (25, 50))
        self.xdotool("key", "plus", "plus", "plus", "plus", "plus", "plus", "space")
        self.see_span(RED, (325, 50))
        self.quit()

    @unittest.skipUnless(shutil.which("setxkbmap"), "needs setxkbmap")
    def test_the_keys_work_under_a_russian_layout(self):
        self.xdotool("key", "shift")  # The first key replaces the server's layout with that of the test keyboard.
        self.addCleanup(subprocess.run, ["setxkbmap", "us"], env=self.tools_env, check=True)
        subprocess.run(["setxkbmap", "ru"], env=self.tools_env, check=True)
        self.play(crawler("1 0 0"))
        self.xdotool("key", "space", "Home")
        self.see_span(RED, (25, 50))
        self.xdotool("key", "--delay", 0, *["Cyrillic_yu"] * 12)
        self.see_span(RED, (26, 50))
        self.quit("Cyrillic_shorti")

    def test_a_scene_that_could_be_a_clock_is_told_the_real_date(self):
        before = int(time.time())
        self.play("<Script><![CDATA[ecmascript: function initialize(now) { print('date', Math.floor(now)); }]]></Script>")
        told = self.until(lambda: re.search(r"date ?(\d+)", self.errors()), "the date")
        self.assertTrue(before <= int(told.group(1)) <= time.time(), told.group())
        self.quit()

    def test_the_mouse_moves_the_camera_and_the_picture_follows_the_window(self):
        self.play(VIEW + tile("1 0 0", "2 2"))
        self.see_span(RED, (150, 100))
        self.drag((50, 50), (80, 50), button=3)
        self.see_span(RED, (180, 100))
        self.xdotool("key", "r")
        self.see_span(RED, (150, 100))
        self.drag((50, 50), (148, 50))  # 60 degrees
        self.see(lambda screen: 48 <= (screen.span(RED) or (0, 0))[1] <= 51, "the tile to turn")
        self.xdotool("key", "r")
        self.see_span(RED, (150, 100))
        self.xdotool(*self.point(150, 150), "click", 4)
        self.see_span(RED, (150, 115))

        self.xdotool("key", "r", "windowmove", self.window, 0, 0, "windowsize", self.window, 600, 450)
        self.see(lambda screen: screen.width == 600 and screen.span(RED, 225) == (225, 150), "a larger picture")
        self.quit()

    def test_a_save_keeps_time_and_camera_and_a_broken_one_keeps_the_scene(self):
        self.play(crawler("1 0 0"))
        self.xdotool("key", "space", "Home", "Right", "Right")
        self.drag((50, 50), (150, 50), button=3)
        self.see_span(RED, (135, 50))
        self.write("scene.x3d", x3d(crawler("0 1 0")))
        self.see_span(GREEN, (135, 50))

        self.write("scene.x3d", "<X3D><Scene>\n<Shape></Scene>")
        self.see(shows_error, "the error")
        self.assertEqual(self.screen().span(GREEN), (135, 50))
        self.assertRegex(self.errors(), r"scene\.x3d:2:\d+: error")
        self.write("saved", x3d(crawler("0 0 1"))).replace(self.folder / "scene.x3d")
        self.see(lambda screen: screen.span(BLUE) == (135, 50) and not shows_error(screen), "the mended scene")
        self.quit()

    def test_a_crowd_is_shown_the_right_way_up_and_so_is_the_next_scene(self):
        """On a software driver, so many triangles go to the rasterizer."""
        def crowd(colour):
            return VIEW + f"<Transform translation='0 2 0'><Group DEF='G'>{tile(colour)}</Group>" + "<Group USE='G'/>" * 9000 + "</Transform>"

        def shows(colour):
            return lambda screen: screen[WIDTH // 2, HEIGHT // 2 - 100] == colour != screen[WIDTH // 2, HEIGHT // 2 + 100]
        self.play(crowd("1 0 0"))
        self.see(shows(RED), "the red crowd")
        self.write("scene.x3d", x3d(crowd("0 1 0")))
        self.see(shows(GREEN), "the green crowd")
        self.quit()

    def test_an_image_is_watched_too(self):
        def paint(color):
            self.write("paint.x3d", x3d(f"<Background skyColor='{color}'/>"))
            self.vobroute("render", "paint.x3d", "-o", "paint.png", "--size", "2x2")

        paint("1 0 0")
        self.play(VIEW + "<Shape><Appearance><ImageTexture url='paint.png'/></Appearance><Rectangle2D size='99 99'/></Shape>")
        self.see(lambda screen: screen.span(RED), "the image")
        paint("0 1 0")
        self.see(lambda screen: screen.span(GREEN), "the saved image")
        self.quit()

    def test_an_inline_is_watched_too(self):
        self.write("part.x3d", x3d(tile("1 0 0")))
        self.play(VIEW + "<Inline url='part.x3d'/>")
        self.see_span(RED, (175, 50))
        self.write("part.x3d", "<X3D><Scene><Shape></Scene>")
        self.see(shows_error, "the error")
        self.assertEqual(self.screen().span(RED), (175, 50))
        self.write("part.x3d", x3d(tile("0 1 0")))
        self.see_span(GREEN, (175, 50))
        self.quit()

    def test_a_scene_that_takes_keys_gets_even_the_players(self):
        self.play(VIEW + "<StringSensor DEF='LINE'/><Script DEF='CHECK'>"
                  "<field name='line' type='SFString' accessType='inputOnly'/>"
                  "<field name='right' type='SFTime' accessType='outputOnly'/>"
                  "<![CDATA[ecmascript: function line(text, now) { if (text == 'q H.') right = now; }]]></Script>"
                  + route("LINE.finalText", "CHECK.line") + lamp("CHECK.right"))
        self.see_colour(LAMP, BLUE)
        self.xdotool("key", "q", "space", "H", "x", "BackSpace", "period", "Return")
        self.see_colour(LAMP, GREEN)
        self.quit("ctrl+q")

    def test_an_anchor_opens_a_local_scene_at_its_viewpoint(self):
        self.write("next.x3d", x3d(VIEW + "<OrthoViewpoint DEF='NEAR' fieldOfView='-2 -1.5 2 1.5'/>" + tile("0 1 0")))
        self.play(VIEW + f"<Anchor url='\"next.x3d#NEAR\"'>{tile('1 0 0')}</Anchor>")
        self.see_span(RED, (175, 50))
        self.xdotool(*self.point(200, 150), "click", 1)
        self.see_span(GREEN, (150, 100))
        self.quit()

    def test_help_comes_and_goes_and_a_still_scene_draws_nothing(self):
        self.play(VIEW + tile("1 1 1", "9 9"))
        self.see_colour((200, 150), WHITE)
        self.xdotool("key", "h")
        self.see(lambda screen: screen.span(WHITE)[1] < 20, "the help")
        self.xdotool("key", "Escape")
        self.see_span(WHITE, (0, WIDTH))
        self.see_colour(BAR, WHITE)

        def cpu_time():
            return sum(map(int, Path(f"/proc/{self.player.pid}/stat").read_text(encoding="ascii").split()[13:15]))

        def rests():
            before = cpu_time()
            time.sleep(0.5)
            return cpu_time() == before

        self.until(rests, "half a second with no CPU use")
        self.quit()

    def test_exit_after_closes_the_window(self):
        self.write("scene.x3d", x3d(CARD))
        self.assertEqual(self.vobroute("play", "scene.x3d", "--exit-after", 0.2, "--size", "64x64", env=self.env).stderr, "")

    def test_no_opengl_says_what_to_install(self):
        self.write("scene.x3d", x3d(VIEW))
        done = self.vobroute("scene.x3d", status=1, env={**self.env, "MESA_GL_VERSION_OVERRIDE": "2.1"})
        self.assertRegex(done.stderr, "no OpenGL 3.3.*libgl1-mesa-dri.*render")


class NoWindow(Case):
    def test_no_display_points_to_render(self):
        self.write("scene.x3d", x3d(VIEW))
        self.assertRegex(self.vobroute("scene.x3d", status=1).stderr, "no display.*vobroute render")

    def test_a_broken_scene_is_reported_before_a_window_is_sought(self):
        self.write("scene.x3d", "<X3D><Scene>\n<Shape></Scene>")
        errors = self.vobroute("scene.x3d", status=1).stderr
        self.assertRegex(errors, r"scene\.x3d:2:\d+: error")
        self.assertNotIn("display", errors)


if __name__ == "__main__":
    unittest.main()
