"""Script errors, limits and output, as a user of the command line sees them."""
import unittest

from support import Case, small_stack, wrl, x3d

WITNESS = 'Script { url "javascript: function initialize() { print(\'the scene plays on\'); }" }'


def script(code, fields=""):
    return f'Script {{ {fields} url "javascript: {code}" }}\n'


class ScriptCase(Case):
    def said(self, scene, *options, name="a.wrl", to=0, **how):
        self.write(name, wrl(scene) if name.endswith(".wrl") else x3d(scene))
        return self.vobroute("trace", name, "--to", to, "--fps", 60, *options, **how).stderr


class Errors(ScriptCase):
    def test_an_error_has_its_line_in_the_scene_file(self):
        code = "\nfunction initialize() {\n  missing();\n}"
        self.assertRegex(self.said(f'Script {{\nurl [\n"javascript:{code}" ] }}'), r"a.wrl:6:.*ReferenceError.*missing")
        self.assertRegex(self.said(f"<Script>\n<![CDATA[\necmascript:{code}]]></Script>", name="a.x3d"), r"a.x3d:6:.*missing")

    def test_an_error_in_a_js_file_names_that_file(self):
        self.write("code.js", "\n\nthrow 'plain text';")
        self.assertRegex(self.said('Script { url "code.js" }'), r"code.js:3:.*plain text")

    def test_a_js_file_may_be_in_any_encoding_that_a_scene_may(self):
        for encoding in ("utf-8-sig", "utf-16", "latin-1"):
            self.write("code.js", "print('caf\u00e9');".encode(encoding))
            self.assertIn("caf\u00e9", self.said('Script { url "code.js" }'))

    def test_a_character_past_16_bits_is_whole_in_a_name_and_in_an_error(self):
        code = "throw Browser.currentScene.getNamedNode('\U00020bb7').getNodeTypeName() + ' \U0001f600';"
        self.assertIn("Group \U0001f600", self.said("DEF \U00020bb7 Group {}" + script(code)))

    def test_a_character_past_16_bits_equals_the_one_in_a_literal(self):
        code = "var n = Browser.currentScene.getNamedNode('\U00020bb7');"
        code += "print(n.title == 'a\U0001f600b', n.title.length, n.getNodeName() == '\U00020bb7');"
        self.assertIn("true 4 true", self.said('DEF \U00020bb7 WorldInfo { title "a\U0001f600b" }' + script(code)))

    def test_a_number_that_is_no_index_names_no_item(self):
        self.assertIn("undefined undefined", self.said(script("print([1][NaN], [1][-1e30]);")))

    def test_a_syntax_error_stops_only_its_own_script(self):
        said = self.said(script("\n\nvar = 1;") + WITNESS)
        self.assertRegex(said, r"a.wrl:4:.*not run: SyntaxError")
        self.assertIn("plays on", said)

    def test_a_script_goes_on_after_an_error_in_a_function(self):
        code = "var n = 0; function prepareEvents() { if (n++ == 0) null.x; else if (n == 3) print('third'); }"
        self.assertRegex(self.said(script(code), to=0.1), r"(?s)TypeError.*third")

    def test_a_wrong_type_or_name_is_explained(self):
        fields = "eventOut SFVec3f out field SFNode node Transform {}"
        said = self.said(script("node.translaton = out;\nout = new SFVec2f(1, 2);", fields))
        self.assertRegex(said, r'a.wrl:2:.*no field "translaton"; try "translation"')
        self.assertRegex(said, r"a.wrl:3:.*expected an SFVec3f, but got SFVec2f")

    def test_newer_syntax_is_refused_by_name(self):
        for code, name in [("let x = 1;", '"let"'), ("var f = x => x;", "arrow function"), ("var s = `a`;", "template"),
                           ("class A {}", '"class"'), ("for (var x of []) ;", "for...of"),
                           ("function f(a = 1) {}", "default parameter")]:
            with self.subTest(code):
                self.assertIn(name, self.said(script(code)))

    def test_java_is_refused_by_name(self):
        self.assertIn("it is in Java", self.said('Script { url "Mover.class" }'))

    def test_random_numbers_repeat_between_runs_but_not_between_scripts(self):
        scene = script("print('=' + Math.random());") * 2
        first = self.said(scene)
        self.assertEqual(first, self.said(scene))
        self.assertEqual(len({line.split("=")[1] for line in first.splitlines() if "=" in line}), 2)


class Limits(ScriptCase):
    def test_no_catch_block_outlasts_the_time_limit(self):
        for code in ["for (;;) try { for (;;); } catch (e) {}",
                     "function f() { try { f(); } finally { f(); } } f();",
                     "/(a+)+b/.test('aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa');",
                     "Array.prototype.indexOf.call({ length: 2e9 }, 1);"]:
            with self.subTest(code):
                said = self.said(script(code) + WITNESS, "--max-script-ms", 50)
                self.assertRegex(said, r"(?s)a.wrl:2:.*stopped.*--max-script-ms.*plays on")

    def test_no_catch_block_outlasts_the_memory_limit(self):
        for code in ["var a = []; for (;;) try { a.push(new Uint8Array(1e5)); } catch (e) {}",
                     "var a = []; for (;;) a.push(new SFVec3f());",
                     "try { new MFVec3f().length = 1e9; } catch (e) {} print('swallowed');"]:
            with self.subTest(code):
                said = self.said(script(code) + WITNESS, "--max-script-bytes", 2000000)
                self.assertRegex(said, r"(?s)stopped.*--max-script-bytes.*plays on")
                self.assertNotIn("swallowed", said)

    def test_many_endless_scripts_do_not_add_up(self):
        said = self.said(script("for (;;);") * 3000, "--max-script-ms", 100)
        self.assertIn("all of them are stopped", said)

    def test_recursion_fits_a_small_stack(self):
        for code in ["function f() { [1].forEach(f); } f();", "eval(Array(9999).join('(') + 1);",
                     "eval(Array(9999).join('function f() {'));", "JSON.parse(Array(9999).join('['));", "/(a|b)*c/.test(Array(99999).join('a'));"]:
            with self.subTest(code):
                said = self.said(script(code) + WITNESS, preexec_fn=small_stack)
                self.assertRegex(said, r"(?s)RangeError.*plays on")

    def test_nodes_that_a_script_drops_are_freed(self):
        code = """var n = 0; function prepareEvents() {
            holder.children = Browser.createVrmlFromString('Group { children Group {} } Script { url \\"javascript: var a;\\" }');
            if (++n == 300) print('done'); }"""
        said = self.said("DEF H Group {}" + script(code, "field SFNode holder USE H"),
                         "--max-nodes", 100, "--max-script-bytes", 1000000, to=5.1)
        self.assertIn("done", said)
        self.assertNotIn("warning", said)

    def test_nodes_that_only_a_cycle_of_garbage_holds_are_freed(self):
        code = """var n = 0; function prepareEvents() {
            var cycle = { nodes: Browser.createVrmlFromString('Script { url \\"javascript: var a;\\" }') };
            cycle.self = cycle;
            if (++n == 4000) print('done'); }"""
        self.assertIn("done", self.said(script(code), "--max-nodes", 2500, to=67))


if __name__ == "__main__":
    unittest.main()
