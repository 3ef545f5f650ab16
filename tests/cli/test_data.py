"""Tables, charts and repeats, each as a scene with a route test."""
import gzip
import json
import unittest

from support import Case, x3d

TWO_BARS = ["expect-bounds C \"Bern\" -3.6 -2.5 -0.4 0 within 0.001", "expect-bounds C \"Oslo\" 0.4 -2.5 3.6 2.5 within 0.001"]
CHIP = """<ProtoDeclare name='Chip'><ProtoInterface>
<field name='name' type='SFString' accessType='inputOutput'/><field name='tint' type='SFColorRGBA' accessType='inputOutput' value='0 0 1 1'/>
<field name='size' type='SFFloat' accessType='inputOutput' value='0.5'/><field name='shown' type='SFBool' accessType='inputOutput' value='true'/>
</ProtoInterface><ProtoBody><VobCircle key='dot'>
<IS><connect nodeField='fill' protoField='tint'/><connect nodeField='radius' protoField='size'/><connect nodeField='visible' protoField='shown'/></IS>
<TouchSensor DEF='T'/><Transform DEF='M'><VobBox key='pip' size='0.1 0.1' fill='white'/></Transform></VobCircle>
<TimeSensor DEF='S' cycleInterval='0.1'/><PositionInterpolator DEF='P' key='0' keyValue='0 1 0'/>
<ROUTE fromNode='T' fromField='touchTime' toNode='S' toField='startTime'/><ROUTE fromNode='S' fromField='fraction_changed' toNode='P' toField='set_fraction'/>
<ROUTE fromNode='P' fromField='value_changed' toNode='M' toField='translation'/></ProtoBody></ProtoDeclare>"""


def chart(fields, table=""):
    return f"<VobChart DEF='C' {fields}><![CDATA[{table}]]></VobChart>"


def switch(body):
    return f"<VobSwitch DEF='V' whichChoice='0' duration='1' easing='linear' animateChanges='true'><VobScene>{body}</VobScene></VobSwitch>"


def between(*bodies):
    return "<VobSceneInterpolator DEF='V'>" + "".join(f"<VobScene>{body}</VobScene>" for body in bodies) + "</VobSceneInterpolator>"


def send_table(node, table):
    return f"send {node}.data \"{json.dumps(table).replace(chr(34), chr(92) + chr(34))}\""


class DataCase(Case):
    def holds(self, body, *lines, warns=(), scene="a.x3d"):
        self.write("a.x3d", x3d(body))
        warnings = [f"expect-warning {json.dumps(text, ensure_ascii=False)}" for text in warns] or ["expect-no-warnings"]
        self.write("a.routetest", "\n".join([f"load {scene}", *lines, *warnings]))
        self.vobroute("test", "a.routetest")


class Tables(DataCase):
    def file_gives(self, content, *lines, fields="x='city' y='people' yRange='0 2500'", **options):
        self.write("t.csv", content)
        self.holds(chart(f"url='t.csv' {fields}"), *lines, **options)

    def test_a_file_reads_the_same_however_it_was_saved(self):
        clean = "city,people\nBern,1250\nOslo,2500\n"
        for content in [clean, clean.replace(",", "\t"), clean.replace("\n", "\r"), clean.encode("utf-16"), gzip.compress(clean.encode()),
                        "\ufeffPeople;\r\n;\r\n CITY ;People\r\nBern;1.250,0\r\n\r\n\"Oslo\";2.500,00\r\n;\r\n",
                        'city,people\nBern,"$1,250.0"\nOslo,"$2,500"\n', "sep=|\ncity|people\nBern|1 250\nOslo|2.5e3",
                        clean + "Total,3750\n", clean + "\nSource: made up\n", "city,people\nBern,1000\nOslo,2500\nBern,250\n",
                        '[{"city": "Bern", "people": 1250}, {"people": "2500", "city": "Oslo", "more": null}]']:
            with self.subTest(content):
                self.file_gives(content, *TWO_BARS)

    def test_percentages_are_shares_and_labels_keep_their_units(self):
        self.file_gives("city,people\nBern,12.5%\nOslo,25%\n", *TWO_BARS, 'expect-text C ["Bern" "label"] "12.5%"',
                        fields="x='city' y='people' yRange='0 0.25'")

    def test_what_can_be_read_in_two_ways_names_its_cell_and_its_field(self):
        table = "city;people\nBern;1.250\nOslo;2.500\n"
        self.file_gives(table, warns=["line 2", '"1.250"', "decimal"])
        self.file_gives(table, *TWO_BARS, fields="x='city' y='people' yRange='0 2500' decimal=','")
        table = "day,people\n01/02/2020,1\n02/01/2020,2\n"
        self.file_gives(table, warns=['"01/02/2020"', "dateFormat"], fields="x='day' y='people'")
        self.file_gives(table, 'expect-bounds C "2020-02-01" 0.4 -2.5 3.6 0 within 0.001', fields="x='day' y='people' dateFormat='dmy'")

    def test_an_empty_cell_is_a_gap_and_a_bad_one_is_named(self):
        self.file_gives("x,y\n0,4\n1,4\n2,\n3,4\n4,4\n", "expect-pixel 150 130 255 0 0", "expect-pixel 250 370 0 0 0",
                        "expect-pixel 500 130 255 0 0", fields="mark='area' x='x' y='y' fill='red'")
        self.file_gives("city,people\nBern,1250\nBern,=1+1\nOslo,2500\n", *TWO_BARS, warns=["line 3", '"=1+1"'])

    def test_a_table_that_cannot_be_used_leaves_the_last_good_one(self):
        self.file_gives("city,people\nBern,1250\nOslo,2500\n", 'send C.data "[{"', "at 1", *TWO_BARS,
                        send_table("C", [{"town": "Rome", "people": 1}]), "at 2", *TWO_BARS,
                        'send C.url "none.csv"', "at 3", *TWO_BARS,
                        send_table("C", [{"city": "Rome", "people": 2500}]), "at 4", "expect-bounds C \"Rome\" -3.2 -2.5 3.2 2.5",
                        warns=["JSON", 'no column "city"', "none.csv"])

    def test_rows_and_lines_have_limits(self):
        self.write("a.x3d", x3d(chart("url='t.csv' x='a'")))
        self.write("t.csv", "a\n" + "x\n" * 500)
        self.assertIn("--max-rows", self.vobroute("check", "a.x3d", "--max-rows", 100).stderr)
        self.write("t.csv", "a\n" + "x" * (2 << 20))
        self.assertRegex(self.vobroute("check", "a.x3d").stderr, "line 2.*1048576")

    def test_where_keeps_rows_and_explains_its_mistakes(self):
        table = "city,year,people\nBern,2020,1250\nBern,2021,9\nOslo,2020,2500\nNew York,2020,2e6\n"
        fields = "x='city' y='people' yRange='0 2500' "
        for where in "year = 2020 and people &lt; 1e6", "people >= 1250 and city != New York", 'city!="New York" and YEAR==2020':
            self.file_gives(table, *TWO_BARS, fields=fields + f"where='{where}'")
        self.file_gives(table, fields=fields + "where='yaer = 2020'", warns=['try "year"'])
        self.file_gives(table, fields=fields + "where='year 2020'", warns=["where"])

    def test_a_table_outside_the_scenes_folder_is_not_read(self):
        self.write("secret.csv", "a\nb\n")
        self.write("in/a.x3d", x3d(chart("url='../secret.csv' x='c'")))
        errors = self.vobroute("check", "a.x3d", cwd=self.folder / "in").stderr
        self.assertIn("--root", errors)
        self.assertNotIn('"a"', errors)


class Charts(DataCase):
    TABLE = "city,kind,people,area\nBern,a,1,10\nBern,b,1,10\nOslo,a,3,20\nOslo,b,1,20\n"

    def test_bands_run_from_the_top_and_numbers_rise(self):
        self.holds(chart("x='people' y='city'", self.TABLE), "expect-bounds C \"Bern\" -4 0.25 0 2.25", "expect-bounds C \"Oslo\" -4 -2.25 4 -0.25")
        self.holds(chart("x='a' y='b' yRange='-1 1'", "a,b\n10,1\n9,-1\n"),
                   'expect-bounds C "9" -3.6 -2.5 -0.4 0', 'expect-bounds C "10" 0.4 0 3.6 2.5')

    def test_colours_stack_and_part_lines(self):
        self.holds(chart("x='city' y='people' color='kind'", self.TABLE), "expect-bounds C \"Oslo/a\" 0.4 -2.5 3.6 1.25",
                   "expect-bounds C \"Oslo/b\" 0.4 1.25 3.6 2.5", "expect-bounds C \"Oslo\" 0.4 -2.5 3.6 2.5", 'expect-text C ["Oslo" "label"] "4"')
        self.holds(chart("mark='area' x='area' y='people' color='kind'", self.TABLE),
                   "expect-bounds C \"a\" -4 -2.5 4 1.25", "expect-bounds C \"b\" -4 -1.25 4 2.5")
        self.holds(chart("mark='line' x='area' y='people' color='kind' yRange='0 2' strokeWidth='0.002'", self.TABLE),
                   "expect-bounds C \"a\" -4 0 0 2.5 within 0.002", "expect-bounds C \"b\" -4 0 4 0 within 0.002")

    def test_points_lie_on_round_axes_and_their_areas_count(self):
        self.holds(chart("mark='point' x='x' y='y' radius='r' labelSize='0.2'", "x,y,r\n1,11,4\n97,39,1\n"),
                   'expect-point C "1" 0 0 0 -> -3.92 -2.3333 0', 'expect-point C "1" 1 0 0 -> -3.5 -2.3333 0',
                   'expect-point C "2" 1 0 0 -> 3.97 2.3333 0', 'expect-point C ["(x)" "20"] 0 0 0 -> -2.4 0 0')

    def test_sort_by_and_limit(self):
        table = "month,number,sales\nMar,3,5\nJan,1,1\nJan,1,1\nJan,1,1\nJan,1,1\nFeb,2,9\n"
        self.holds(chart("x='month' y='sales' sort='ascending' sortBy='number' limit='2' yRange='0 10'", table),
                   "expect-bounds C \"Jan\" -3.6 -2.5 -0.4 -0.5", "expect-bounds C \"Feb\" 0.4 -2.5 3.6 2")

    def test_slices_go_clockwise_and_stay_round_on_their_way(self):
        pies = [chart("key='c' mark='pie' x='k' y='v'", f"k,v\na,{a}\nb,{4 - a}").replace("DEF='C'", "") for a in (1, 3)]
        self.holds(between(*pies), 'expect-bounds V ["c" "a"] 0 0 2.5 2.5 within 0.01', "send V.fraction 0.5", "at 1",
                   'expect-bounds V ["c" "a"] 0 -2.5 2.5 2.5 within 0.01', 'expect-text V ["c" "a" "label"] "2"')

    def test_a_bar_splits_into_a_stack_and_curls_into_a_slice(self):
        views = [chart(f"key='c' x='city' y='people' {more}", self.TABLE).replace("DEF='C'", "") for more in ("", "color='kind'", "mark='pie'")]
        self.holds(between(*views), "send V.fraction 0.25", "at 1", 'expect-match V ["c" "Oslo"] parameterwise',
                   'expect-match V ["c" "Oslo/a"] entering', "send V.fraction 0.75", "at 2", 'expect-match V ["c" "Oslo"] parameterwise',
                   'expect-match V ["c" "Oslo" "name"] parameterwise', 'expect-match V ["c" "(y)" "2"] leaving')

    def test_new_data_slide_the_ticks_and_count_the_labels(self):
        for key, path in ("key='c'", '"c" '), ("", ""):
            self.holds(switch(chart(f"{key} x='k' y='v'", "k,v\na,4")), send_table("C", [{"k": "a", "v": 8}]), "at 1", "at 1.5",
                       f'expect-point V [{path}"(y)" "4"] 0 0 0 -> 0 1.25 0', f'expect-text V [{path}"a" "label"] "6"')

    def test_a_stream_of_changes_shows_newcomers_and_lags_by_one_duration(self):
        stream = [line for i in range(1, 301) for line in (send_table("C", [{"k": "b", "v": i}]), f"at {i / 50}")]
        self.holds(switch(chart("x='k' y='v' yRange='0 500'", "k,v\na,4")).replace("easing='linear'", ""), *stream,
                   'expect-opacity V "b" 1 within 0.01', 'expect-bounds V "b" -3.2 -2.5 3.2 0 within 0.03',
                   "pointer press 320 300", stream[0], "at 6.02", "pointer release 320 300", stream[2], "at 6.04",
                   'expect C.picked_changed "b"')

    def test_time_draws_a_line_on(self):
        self.holds(chart("mark='line' x='t' y='v' time='t' fraction='0.25' strokeWidth='0.002'", "t,v\n0,0\n8,8\n"),
                   "expect-bounds C \"line\" -4 -2.5 -2 -1.25 within 0.002")

    def test_a_name_keeps_its_colour_in_every_chart(self):
        fields = "x='k' y='v' color='k' size='4 2' palette='1 0 0 0 1 0 0 0 1' "
        self.holds(chart(fields + "translation='0 2 0'", "k,v\na,1\nb,1") + chart(fields + "translation='0 -2 0'", "k,v\nb,1\nc,1").replace("'C'", "'D'"),
                   "expect-pixel 260 130 255 0 0", "expect-pixel 380 130 0 255 0", "expect-pixel 260 360 0 255 0", "expect-pixel 380 360 0 0 255")

    def test_labels_suit_the_background_and_follow_it(self):
        self.holds("<Background DEF='B' skyColor='1 1 1'/>" + chart("x='k' y='v' title='█' labelSize='1' size='8 0.1' translation='0 -3 0'", "k,v\na,1"),
                   "expect-pixel 110 200 33 36 41", "send B.skyColor 0 0 0.2", "at 1", "expect-pixel 110 200 230 232 237")

    def test_the_pointer_gives_keys_and_leaves_sensors_working(self):
        self.holds("<TouchSensor DEF='T'/>" + chart("x='city' y='people' color='kind'", self.TABLE),
                   "pointer move 430 300", "at 1", 'expect C.over_changed "Oslo/a"', "expect T.isOver TRUE",
                   "pointer press 430 120", "at 2", "pointer release 430 120", "at 3", 'expect C.picked_changed "Oslo/b"',
                   "pointer press 430 300", "at 4", "pointer release 200 300", "at 5", "expect-events C.picked_changed 1",
                   'send C.where "city = Oslo"', "at 6", 'expect C.over_changed "Oslo/a"',
                   "pointer leave", "at 7", 'expect C.over_changed ""')

    def test_mistakes_say_what_to_do(self):
        for fields, text in [("x='city' y='kind'", "needs numbers"), ("", 'try x="city"'), ("x='city' mark='bars'", '"bar"'),
                             ("x='city' yRange='1'", "two different numbers"), ("x='city' format='??'", "d3-format")]:
            self.holds(chart(fields, self.TABLE), warns=[text])

    def test_a_table_of_gaps_and_a_missing_character_are_not_silent(self):
        self.holds(chart("x='k' y='v'", "k,v\na,\nb,"), warns=["a gap in every row"])
        self.holds(chart("x='k' y='v'", "k,v\n\U00013000,1"), warns=["U+"])

    def test_a_chart_survives_converting_and_baking(self):
        self.write("a.x3d", x3d(chart("x='city' y='people' color='kind' title='T'", self.TABLE)))
        for output, options, within in ("b.x3dv", [], 0), ("c.x3d", [], 0), ("d.x3d", ["--bake"], 3):
            self.vobroute("convert", "a.x3d", "-o", output, *options)
            picture, expected = self.render(output), self.render("a.x3d")
            for place in (430, 300), (430, 120), (200, 280), (200, 200):
                self.assert_colour(picture[place], expected[place], within)


class Repeats(DataCase):
    def cards(self, table, fields="", before=""):
        return switch(f"<VobLayout spacing='2 0'>{before}<VobRepeat DEF='R' key='r' proto='Chip' id='name' {fields}>{table}</VobRepeat></VobLayout>")

    def test_columns_fill_fields_and_an_empty_cell_leaves_the_default(self):
        self.holds(CHIP + self.cards("Name;TINT;size;shown\na;red;0,25;yes\nb;;;\nc;lime;1;no"),
                   'expect-bounds V ["r" "a"] -2.25 -0.25 -1.75 0.25 within 0.01', "expect-pixel 214 240 255 0 0",
                   "expect-pixel 340 240 0 0 255", "expect-pixel 450 240 0 0 0")

    def test_rows_are_items_beside_others_and_their_proto_may_come_later(self):
        self.holds(self.cards("name\na\nb", before="<VobBox key='head'/>") + CHIP,
                   "expect-point V \"head\" 0 0 0 -> -2 0 0", 'expect-point V ["r" "b" "dot"] 0 0 0 -> 2 0 0')

    def test_a_row_that_stays_keeps_its_state_and_gets_its_new_cells(self):
        self.holds(CHIP + self.cards("name,size\na,0.5\nb,0.5", "sort='ascending' sortBy='size'"),
                   "pointer press 280 240", "at 1", "pointer release 280 240", "at 2", "run 4 10",
                   'expect-point V ["r" "a" "pip"] 0 0 0 -> -1 1 0',
                   send_table("R", [{"name": "a", "size": 0.7}, {"name": "b", "size": 0.6}, {"name": "c", "size": 0.1}]), "at 5", "at 5.5",
                   'expect-match V ["r" "c"] entering', "at 7", 'expect-point V ["r" "a" "pip"] 0 0 0 -> 2 1 0',
                   'expect-bounds V ["r" "b"] -0.6 -0.6 0.6 0.6 within 0.01')

    def test_mistakes_are_named_and_the_rest_is_shown(self):
        self.holds(CHIP + self.cards("name,tint\na,rde\na,red"), 'expect-point V ["r" "a#2"] 0 0 0 -> 1 0 0', warns=['"rde"', 'the id "a"'])
        self.holds(CHIP + self.cards("name\na").replace("proto='Chip'", "proto='Chop'"), warns=['try "Chip"'])
        self.holds("<ProtoDeclare name='P'><ProtoBody><VobRepeat proto='P'>a\n1</VobRepeat></ProtoBody></ProtoDeclare><ProtoInstance name='P'/>",
                   warns=["cannot repeat itself"])

    def test_rows_are_not_written_but_are_baked(self):
        self.write("a.x3d", x3d(CHIP + self.cards("name,tint\na,red\nb,lime")))
        self.assertNotIn("VobTranslate", self.vobroute("convert", "a.x3d", "-o", "-").stdout)
        self.vobroute("convert", "a.x3d", "-o", "b.x3d", "--bake")
        picture = self.render("b.x3d")
        self.assertEqual((picture[280, 240], picture[395, 240]), ((255, 0, 0), (0, 255, 0)))


if __name__ == "__main__":
    unittest.main()
