"""`vobroute export`, as far as it needs no browser: what it packs, says and refuses. tests/web has the rest."""
import base64
import gzip
import re
import shutil
import subprocess
import unittest
from pathlib import Path

from support import PROGRAM, TOP, Case, png, wrl, x3d

HAS_MODULE = (Path(PROGRAM).parent / "web/vobroute.wasm").exists()


def textured(url):
    return f"<Shape><Appearance><ImageTexture DEF='SKIN' url='\"{url}\"'/></Appearance><Box/></Shape>"


class WithoutModule(Case):
    def test_it_says_what_to_install(self):
        (self.folder / "bin").mkdir()
        alone = shutil.copy(PROGRAM, self.folder / "bin")
        done = subprocess.run([alone, "export", TOP / "examples/first.x3d", "-o", self.folder / "a.html"],
                              capture_output=True, text=True, check=False)
        if done.returncode == 0:
            self.skipTest("a vobroute is installed, and its module was found")
        self.assertEqual(done.returncode, 1)
        self.assertIn("wasi-libc", done.stderr)
        self.assertFalse((self.folder / "a.html").exists())
TO_ASCII85 = {code: ord("!") + digit for digit, code in enumerate(c for c in range(ord("("), ord("}") + 1) if c != ord("<"))}


@unittest.skipUnless(HAS_MODULE, "this build has no WebAssembly module")
class Export(Case):
    def export(self, scene, *flags):
        """The run, and the pack that the page holds."""
        done = self.vobroute("export", scene, "-o", "page.html", "--size", "32x24", *flags)
        block = re.search(r'data-part="pack">([^<]*)<', (self.folder / "page.html").read_text())
        return done, gzip.decompress(base64.a85decode(block[1].translate(TO_ASCII85)))

    def test_it_says_that_the_motion_of_bodies_is_recorded(self):
        done, _ = self.export(self.write("fall.x3d", x3d("<RigidBodyCollection><RigidBody/></RigidBodyCollection>")))
        self.assertIn("a page cannot simulate bodies, so it plays the motion that is recorded now", done.stderr)

    def test_examples_export_in_silence_and_tell_nothing_of_this_machine(self):
        for name in "talk.x3d", "icons.x3d", "race.x3d", "buoys.x3d", "dolphin.wrl":
            with self.subTest(name):
                done, pack = self.export(TOP / "examples" / name)
                self.assertEqual(done.stderr, "")
                self.assertNotIn(str(TOP).encode(), pack)
                self.assertNotIn(b"/usr/share", pack)

    def test_the_same_scene_gives_the_same_page(self):
        self.assertEqual(self.export(TOP / "examples/algebra.x3d")[1], self.export(TOP / "examples/algebra.x3d")[1])

    def test_the_script_cannot_end_its_element(self):
        script = (Path(PROGRAM).parent / "web/vobroute.js").read_text().lower()
        self.assertNotIn("</script", script)
        self.assertNotIn("<!--", script)

    def test_it_lists_and_packs_what_is_not_shown_too(self):
        image = png([[(1, 2, 3)]])
        self.write("hidden.png", image)
        self.write("later.wrl", gzip.compress(wrl("WorldInfo { title \"later\" }").encode()))
        self.write("a.x3d", x3d(f"<Switch>{textured('hidden.png')}</Switch><Inline load='false' url='\"later.wrl\"'/>"))
        done, pack = self.export("a.x3d")
        self.assertEqual(sorted(done.stdout.splitlines()), ["packed a.x3d", "packed hidden.png", "packed later.wrl"])
        self.assertIn(image, pack)
        self.assertIn(b'title "later"', pack)

    def test_a_file_that_does_not_load_is_not_packed(self):
        self.write("notes.png", "my password")
        self.write("notes.wrl", "my password {")
        self.write("a.x3d", x3d(textured("notes.png") + "<Inline url='\"notes.wrl\"'/>"))
        self.assertNotIn(b"password", self.export("a.x3d")[1])

    def test_events_bring_more_files(self):
        second = png([[(4, 5, 6)]])
        self.write("first.png", png([[(1, 2, 3)]]))
        self.write("second.png", second)
        self.write("a.x3d", x3d(textured("first.png")))
        self.write("more.jsonl", '{"send": "SKIN.url", "value": "second.png", "at": 100}\n')
        self.assertNotIn(second, self.export("a.x3d")[1])
        self.assertIn(second, self.export("a.x3d", "--events", "more.jsonl")[1])

    def test_files_that_a_script_names_are_packed(self):
        for name in "a.png", "b.png", "unnamed.png":
            self.write(name, png([[(1, 2, len(name))]]))
        self.write("c.wrl", wrl(""))
        self.write("more.js", "function later() { Browser.createX3DFromString('Inline { url \"c.wrl\" }'); return ['b.png', 'none.png']; }")
        self.write("a.x3d", x3d("""<Script url='"more.js"'><field name='all' type='MFString' accessType='initializeOnly' value='"a.png"'/></Script>"""))
        done = self.export("a.x3d")[0]
        self.assertEqual((sorted(done.stdout.split()[1::2]), done.stderr), (["a.png", "a.x3d", "b.png", "c.wrl", "more.js"], ""))

    def test_a_route_into_a_proto_is_warned_of_too(self):
        self.write("a.wrl", wrl("""PROTO Law [ exposedField SFString tex "" ] { VobMath { tex IS tex } }
            PROTO Still [ exposedField SFString tex "" ] { VobMath { tex IS tex } } Still {}
            DEF L Law {} DEF S StringSensor {} ROUTE S.finalText TO L.tex"""))
        self.assertEqual(re.findall(r"a\.wrl:(\d+):.*a ROUTE changes its tex", self.export("a.wrl")[0].stderr), ["2"])

    def test_what_a_page_lacks_is_warned_of_with_its_line(self):
        self.write("a.x3d", x3d("""<Anchor url='"other.x3d"'/><Anchor url='"#VIEW"'/>
            <Shape><Appearance><LineProperties linewidthScaleFactor='3'/></Appearance></Shape>
            <VobMath DEF='M'/><StringSensor DEF='S'/><ROUTE fromNode='S' fromField='finalText' toNode='M' toField='tex'/>
            <Script><![CDATA[ecmascript: function later() { Browser.createX3DFromURL(['b.x3d']); }]]></Script>"""))
        warnings = re.findall(r"^a\.x3d:(\d+):\d+: warning: (.*)", self.export("a.x3d")[0].stderr, re.M)
        self.assertEqual([line for line, _ in sorted(warnings)], ["2", "3", "4", "5"])
        for (_, message), words in zip(sorted(warnings), ("other.x3d", "one pixel", "formulas", "--events")):
            self.assertIn(words, message)

    def test_a_folder_gets_the_parts_and_keeps_a_page_that_is_there(self):
        self.write("a.x3d", x3d(""))
        self.vobroute("export", "a.x3d", "-o", "site/")
        self.assertEqual(sorted(path.name for path in (self.folder / "site").iterdir()),
                         ["a.html", "a.vobpack", "vobroute.d.ts", "vobroute.js", "vobroute.wasm"])
        self.write("site/a.html", "my own")
        self.vobroute("export", "a.x3d", "-o", "site")
        self.assertEqual((self.folder / "site/a.html").read_text(), "my own")

    def test_nothing_is_lost_or_written_after_a_mistake(self):
        self.write("a.x3d", x3d(""))
        self.write("bad.x3d", "<X3D><Scene>")
        self.vobroute("export", "a.x3d", "-o", "a.x3d", status=2)
        self.vobroute("export", "a.x3d", "-o", "a.x3d", "--format", "html", status=1)
        self.vobroute("export", "a.x3d", status=2)
        self.assertIn("bad.x3d:1", self.vobroute("export", "bad.x3d", "-o", "bad.html", status=1).stderr)
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()), ["a.x3d", "bad.x3d"])
        self.assertEqual((self.folder / "a.x3d").read_text(), x3d(""))

    def test_a_scene_from_a_pipe_goes_to_one(self):
        done = self.vobroute("export", "-", "-o", "-", stdin=None, input=x3d("<WorldInfo title='a &lt;b>'/>"))
        self.assertTrue(done.stdout.startswith("<!DOCTYPE html>") and done.stdout.endswith("</script>\n"))
        self.assertIn("<title>a &lt;b&gt;</title>", done.stdout)


if __name__ == "__main__":
    unittest.main()
