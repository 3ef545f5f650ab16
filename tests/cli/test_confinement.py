"""A downloaded scene cannot read, run or quote the user's other files."""
import unittest

from support import Case, png, wrl

SECRET = "hunter2"
CATCHER = """Script { url "javascript: Object.defineProperty(Object.prototype, 'TOKEN', {set: function (v) { print(v); }});" }"""
PART = wrl('Script { url "javascript: function initialize() { print(6 * 7); }" }')


class Confinement(Case):
    def setUp(self):
        super().setUp()
        self.write("private/env", f'TOKEN="{SECRET}"\n')

    def said(self, body, *flags):
        self.write("scene/a.wrl", wrl(body))
        said = self.vobroute("check", "scene/a.wrl", *flags).stderr
        self.assertNotIn(SECRET, said)
        return said

    def test_a_file_outside_with_another_ending_is_not_opened(self):
        for node in ('Inline { url "%s" }', CATCHER + ' Script { url "%s" }', 'EXTERNPROTO P [] "%s" P {}',
                     'Shape { appearance Appearance { texture ImageTexture { url "%s" } } geometry Box {} }',
                     'Sound { source AudioClip { url "%s" } }', 'Background { topUrl "%s" }'):
            for url in ("../private/env", self.folder / "private/env", "..%2fPRIVATE%2fenv"):
                with self.subTest(node=node, url=url):
                    self.assertIn("outside the scene's folder", self.said(node % url))

    def test_an_ending_of_another_kind_does_not_do(self):
        self.write("private/key.png", f'TOKEN="{SECRET}"')
        self.assertIn("end its name in .js", self.said(CATCHER + ' Script { url "../private/key.png" }'))

    def test_a_link_gives_no_other_name_or_place(self):
        (self.folder / "scene").mkdir()
        (self.folder / "scene/code.js").symlink_to("../private/env")
        (self.folder / "scene/up").symlink_to("../private")
        for url in ("code.js", "up/env"):
            self.assertIn("outside the scene's folder", self.said(CATCHER + f' Script {{ url "{url}" }}'))

    def test_a_folder_whose_name_only_begins_alike_is_outside(self):
        self.write("scene2/env", f"print('{SECRET}')")
        self.assertIn("outside", self.said('Script { url "../scene2/env" }'))

    def test_real_parts_are_still_found(self):
        self.write("parts/part.WRL", PART)
        self.write("scene/odd", PART)
        self.write("parts/code.js", "print(6 * 7)")
        self.write("parts/red.png", png([[(255, 0, 0)]]))
        for node in ('Inline { url "../parts/part.WRL" }', 'Inline { url "odd" }', 'Script { url "../parts/code.js" }'):
            self.assertRegex(self.said(node), "^[^\n]*note: [^\n]*42\n$")
        self.assertEqual(self.said('Background { topUrl "../parts/red.png" }'), "")

    def test_what_is_not_known_to_be_a_scene_is_not_quoted(self):
        self.write("private/settings.xml", f"<settings><{SECRET}></settings>")
        self.write("private/text.xml", f"<Text {SECRET}='1'/>")
        self.write("scene/notes", f"Password {SECRET}")
        self.write("scene/list", f"TOKEN = {SECRET}")
        for node in ('Inline { url "../private/settings.xml" }', 'Inline { url "../private/text.xml" }',
                     'Inline { url "notes" }', 'Script { url "list" }'):
            self.assertIn("not quoted", self.said(node))

    def test_a_header_makes_it_known(self):
        self.write("scene/part", wrl("Grop {}"))
        self.assertIn('"Grop"', self.said('Inline { url "part" }'))

    def test_root_confines_every_kind_and_link(self):
        self.write("parts/part.wrl", PART)
        self.write("scene/own.wrl", PART)
        (self.folder / "scene/link.wrl").symlink_to("../parts/part.wrl")
        for url in ("../parts/part.wrl", "link.wrl"):
            self.assertRegex(self.said(f'Inline {{ url "{url}" }}', "--root", "scene"), "^[^\n]*--root[^\n]*\n$")
            self.assertIn("42", self.said(f'Inline {{ url "{url}" }}', "--root", "."))
        self.assertIn("42", self.said('Inline { url ["link.wrl" "own.wrl"] }', "--root", "scene/"))

    def test_root_lets_the_installed_data_through(self):
        self.assertEqual(self.said('EXTERNPROTO Card [] "protos/Card.x3d"', "--root", "scene"), "")

    def test_root_holds_for_the_main_file_and_must_be_a_folder(self):
        self.write("a.wrl", PART)
        self.assertIn("--root", self.vobroute("check", "a.wrl", "--root", "private", status=1).stderr)
        self.assertIn("takes a folder", self.vobroute("check", "a.wrl", "--root", "nowhere", status=2).stderr)

    def test_morph_gives_a_scene_no_more_than_its_own_folder(self):
        self.write("scene/a.wrl", wrl(CATCHER + ' Script { url "../private/env" }'))
        said = self.vobroute("explain", "scene/a.wrl", "scene/a.wrl").stderr
        self.assertIn("outside", said)
        self.assertNotIn(SECRET, said)


if __name__ == "__main__":
    unittest.main()
