"""The real window, under an Xvfb of its own, worked with xdotool and seen with xwd.

Nothing here depends on how fast the machine is: each step waits until its effect is on the screen.
"""
import os
import re
import shutil
import struct
import subprocess
import time
import unittest
from pathlib import Path

from support import PROGRAM, TIMEOUT, Case, environment, x3d

RED, GREEN, BLUE, WHITE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)
WIDTH, HEIGHT = 400, 300
BAR = (150, HEIGHT - 32)  # on the time bar's track, which runs from x = 136 to 276

# The point x y is at the pixel 200 + 50 x, 150 - 50 y.
VIEW = "<OrthoViewpoint fieldOfView='-4 -3 4 3'/>"


def tile(colour, size="1 1", name="TILE"):
    return (f"<Shape><Appearance><UnlitMaterial DEF='{name}' emissiveColor='{colour}'/></Appearance>"
            f"<Rectangle2D size='{size}'/></Shape>")


def route(source, destination):
    (from_node, from_field), (to_node, to_field) = source.split("."), destination.split(".")
    return f"<ROUTE fromNode='{from_node}' fromField='{from_field}' toNode='{to_node}' toField='{to_field}'/>"


def lamp(trigger):
    """A tile at the top right that turns from blue to green at an SFTime event."""
    return (f"<Transform translation='3 2 0'>{tile('0 0 1', name='LAMP')}</Transform>"
            "<TimeSensor DEF='FLASH' cycleInterval='0.01'/><ColorInterpolator DEF='LIGHT' key='0' keyValue='0 1 0'/>"
            + route(trigger, "FLASH.startTime") + route("FLASH.fraction_changed", "LIGHT.set_fraction")
            + route("LIGHT.value_changed", "LAMP.emissiveColor"))


LAMP = (350, 50)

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


class Screen:
    """An X window dump with 32 bits a pixel. screen[x, y] is (r, g, b)."""

    def __init__(self, dump):
        header = struct.unpack(">25I", dump[:100])
        self.width, self.height, self.stride = header[4], header[5], header[12]
        assert header[7] == 0 and header[11] == 32, "not little-endian with 32 bits a pixel"
        self.data = dump[header[0] + 12 * header[19]:]

    def __getitem__(self, place):
        at = place[1] * self.stride + 4 * place[0]
        return tuple(self.data[at:at + 3][::-1])

    def span(self, colour, y=HEIGHT // 2):
        """The first x of that colour in a row, and how many there are."""
        found = [x for x in range(self.width) if self[x, y] == colour]
        return (found[0], len(found)) if found else None


@unittest.skipUnless(shutil.which("Xvfb"), "needs Xvfb")
class Window(Case):
    @classmethod
    def setUpClass(cls):
        reader, writer = os.pipe()
        server = subprocess.Popen(["Xvfb", "-displayfd", str(writer), "-screen", "0", "640x480x24", "-nolisten", "tcp",
                                   "-dpi", "96", "-noreset"], pass_fds=[writer], stderr=subprocess.DEVNULL)
        cls.addClassCleanup(server.wait)
        cls.addClassCleanup(server.terminate)
        os.close(writer)
        with os.fdopen(reader) as pipe:
            cls.tools_env = environment(DISPLAY=":" + pipe.readline().strip())
        cls.env = environment(DISPLAY=cls.tools_env["DISPLAY"], SDL_VIDEODRIVER="x11", SDL_AUDIODRIVER="dummy")
        if "LSAN_OPTIONS" in os.environ:
            # Mesa's driver must stay loaded to the end, or what it keeps cannot be told from our own leaks.
            cls.env["LD_PRELOAD"] = " ".join(map(str, Path("/usr/lib").glob("*/dri/swrast_dri.so")))
            cls.env["ASAN_OPTIONS"] = os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"

    def xdotool(self, *arguments):
        return subprocess.run(["xdotool", *map(str, arguments)], env=self.tools_env, timeout=TIMEOUT, check=True,
                              stdout=subprocess.PIPE, encoding="utf-8").stdout

    def play(self, body, name="scene.x3d"):
        self.write(name, x3d(body))
        with open(self.folder / "errors", "w", encoding="utf-8") as errors:
            self.player = subprocess.Popen([PROGRAM, name, "--size", f"{WIDTH}x{HEIGHT}"], cwd=self.folder,
                                           env=self.env, stdin=subprocess.DEVNULL, stderr=errors)
        self.addCleanup(self.player.wait)
        self.addCleanup(self.player.kill)
        search = ["xdotool", "search", "--onlyvisible", "--name", "scene.x3d - vobroute"]
        self.window = self.until(lambda: subprocess.run(search, env=self.tools_env, check=False, capture_output=True,
                                                        encoding="utf-8").stdout.strip(), "the window")
        self.xdotool("windowfocus", self.window, *self.point(1, 1))

    def errors(self):
        return (self.folder / "errors").read_text(encoding="utf-8")

    def until(self, probe, what):
        deadline = time.monotonic() + TIMEOUT / 2
        while not (result := probe()):
            self.assertIsNone(self.player.poll(), self.errors())
            self.assertLess(time.monotonic(), deadline, f"still waiting for {what}\n{self.errors()}")
            time.sleep(0.03)
        return result

    def screen(self):
        return Screen(subprocess.run(["xwd", "-silent", "-nobdrs", "-id", self.window], env=self.tools_env, timeout=TIMEOUT,
                                     check=True, stdout=subprocess.PIPE).stdout)

    def see(self, probe, what):
        """Waits for a screenshot in which the probe finds something, and gives that."""
        return self.until(lambda: probe(self.screen()), what)

    def see_colour(self, place, colour):
        self.see(lambda screen: screen[place] == colour, f"{colour} at {place}")

    def see_span(self, colour, span):
        self.see(lambda screen: screen.span(colour) == span, f"{colour} over {span}")

    def point(self, x, y):
        return "mousemove", "--window", self.window, x, y

    def drag(self, start, end, button=1):
        self.xdotool(*self.point(*start), "mousedown", button, *self.point(*end), "mouseup", button)

    def quit(self, key="q"):
        self.xdotool("key", key)
        self.assertEqual(self.player.wait(TIMEOUT), 0, self.errors())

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
