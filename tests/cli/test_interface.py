"""What is public must keep working. These lists may grow; taking a name out of one breaks somebody's script."""
import json
import os
import re
import shlex
import subprocess
import unittest

from support import PROGRAM, TOP, Case, wrl

RENDERING = "output format at from to fps size renderer jobs view-all"
FLAGS = {
    "play": "size exit-after set events listen record",
    "present": "size exit-after set events listen",
    "render": RENDERING + " pages hold set events input",
    "test": "tap update",
    "check": "strict json graph set",
    "trace": "from to fps json field plot set events",
    "explain": "json",
    "convert": "output format bake set",
    "export": "output format set events size renderer",
    "morph": "duration exit-after " + RENDERING,
    "bench": "ticks render size renderer jobs",
}

LIMITS = """max-bytes max-nodes max-instances max-nesting max-proto-nesting max-routes max-events max-script-ms
max-script-bytes max-pixels max-vertices max-text max-triangles max-memory max-values max-rows
max-tessellation max-voxels max-particles max-bodies max-contacts max-sound-seconds""".split()

PLACE, SIDE = "file line column", "path type file line column"
JSON_KEYS = {
    "check --json": {"": "file diagnostics errors warnings ok", "diagnostics": f"severity {PLACE} message"},
    "trace --json --to 0": {"": "time source destination type value"},
    "explain --json": {"": "players", "players": f"name type {PLACE} scenes transitions",
                       "transitions": "from to systems", "systems": "path how why advice source destination near_miss",
                       "source": SIDE, "destination": SIDE, "near_miss": SIDE},
    "bench --ticks 1 --render": {"": "load_ms first_tick_ms tick_us peak_mb frame_ms antialiased_frame_ms lit_pixels checksum"},
}

SYMBOLS = """
vr_library_version vr_limit_at vr_match_kind_name vr_offscreen_create vr_offscreen_free vr_renderer_create
vr_renderer_draw vr_renderer_free vr_renderer_read vr_vob_coorder_add vr_vob_coorder_set
vr_vob_default_options vr_vob_drawing_point vr_vob_map_add vr_vob_matcher_add vr_vob_matcher_pair
vr_vob_scene_create vr_vob_scene_error vr_vob_scene_free vr_vob_scene_place vr_vob_transition_create
vr_vob_transition_describe vr_vob_transition_draw vr_vob_transition_free vr_vob_transition_interrupt
vr_vob_transition_seek vr_world_add vr_world_add_route vr_world_bake vr_world_check vr_world_create vr_world_describe_field
vr_world_describe_node vr_world_describe_player vr_world_describe_system vr_world_get_system_bounds vr_world_get_system_text
vr_world_error vr_world_explain
vr_world_field_at vr_world_file_at vr_world_find vr_world_free vr_world_get_node vr_world_get_numbers
vr_world_get_string vr_world_get_text vr_world_key vr_world_listen vr_world_load_file vr_world_load_memory
vr_world_move vr_world_next_node vr_world_next_tick vr_world_pixel_matrix vr_world_play vr_world_play_sound vr_world_pointer
vr_world_prepare_picture vr_world_rasterize vr_world_remove vr_world_remove_route vr_world_restore_camera
vr_world_revision vr_world_save_camera vr_world_set_limit vr_world_set_nodes vr_world_set_numbers
vr_world_set_opaque vr_world_set_strings vr_world_set_text vr_world_set_viewport vr_world_target vr_world_tick vr_world_trace
vr_world_viewer_info vr_world_visit_routes vr_world_visit_trails vr_world_write
""".split()

SCENE = wrl("""DEF T TimeSensor { loop TRUE misspelt 1 }
DEF V VobSceneInterpolator { children [ VobTranslate { key "title" } VobTranslate { key "titel" } ] }
ROUTE T.fraction_changed TO V.set_fraction""")


def gather_keys(value, holder, keys):
    """For each key that holds objects, the keys in those."""
    if isinstance(value, list):
        for item in value:
            gather_keys(item, holder, keys)
    elif isinstance(value, dict):
        for key, member in value.items():
            keys.setdefault(holder, set()).add(key)
            gather_keys(member, key, keys)
    return keys


class Interface(Case):
    def test_the_commands_and_their_flags_are_these(self):
        self.assertCountEqual(re.findall(r"^  (\w+) ", self.vobroute("--help").stdout, re.M), FLAGS)
        for command, flags in FLAGS.items():
            listed = re.findall(r"^  (?:-., )?--([\w-]+)", self.vobroute(command, "--help").stdout, re.M)
            self.assertCountEqual(listed, ["help", "root", *flags.split(), *LIMITS], command)

    def test_the_json_keys_are_these(self):
        self.write("a.wrl", SCENE)
        for command, expected in JSON_KEYS.items():
            printed = json.loads(self.vobroute(*command.split(), "a.wrl").stdout)
            self.assertEqual(gather_keys(printed, "", {}), {key: set(keys.split()) for key, keys in expected.items()})

    def test_the_header_declares_these_functions(self):
        header = (TOP / "runtime/api/vobroute.h").read_text()
        self.assertCountEqual(re.findall(r"^VR_API [^(;]*?\b(vr_\w+)\(", header, re.M), SYMBOLS)

    @unittest.skipUnless(os.environ.get("VOBROUTE_LIBRARY"), "VOBROUTE_LIBRARY names no shared library")
    def test_the_library_exports_these_functions_alone(self):
        table = subprocess.run(["nm", "-D", "--defined-only", "--format=just-symbols", os.environ["VOBROUTE_LIBRARY"]],
                               capture_output=True, text=True, check=True).stdout
        self.assertCountEqual([name for name in table.split() if not name.startswith("_")], SYMBOLS)

    def test_the_manual_and_the_man_page_name_every_flag_and_limit(self):
        manual = (TOP / "doc/commands.md").read_text()
        man_page = (TOP / "doc/vobroute.1").read_text().replace("\\-", "-")
        for flag in {*" ".join(FLAGS.values()).split(), "root", *LIMITS}:
            self.assertIn(f"--{flag}", man_page)
            self.assertIn("-o " if flag == "output" else f"--{flag}", manual)
        defaults = re.findall(r"(--max-\S+) N .*\((\d+)\)", self.vobroute("check", "--help").stdout)
        self.assertEqual(re.findall(r"^\| `(--max-\S+)` \| (\d+) ", manual, re.M), defaults)

    def complete(self, *words):
        script = (f"source {shlex.quote(str(TOP / 'runtime/player/desktop/vobroute.bash'))}; COMP_WORDS=(\"$@\"); "
                  'COMP_CWORD=$(($# - 1)); _vobroute; printf "%s\\n" "${COMPREPLY[@]}"')
        return subprocess.run(["bash", "-c", script, "bash", PROGRAM, *words], cwd=self.folder, capture_output=True,
                              text=True, check=True).stdout.splitlines()

    def test_bash_completes_commands_flags_and_files(self):
        for name in ("the scene.wrl", "the.routetest", "the.txt"):
            self.write(name, "")
        self.assertCountEqual(self.complete("t"), ["test", "trace", "the scene.wrl"])
        self.assertEqual(self.complete("test", "th"), ["the.routetest"])
        self.assertEqual(self.complete("check", "--st"), ["--strict"])
        self.assertEqual(self.complete("render", "--renderer", "c"), ["cairo"])


if __name__ == "__main__":
    unittest.main()
