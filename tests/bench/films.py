"""The films of the benchmark, each as a scene of ours and as a program for Manim. Every item goes to another's place."""
import math
import random
from dataclasses import dataclass

SECONDS, RATE, WIDTH, HEIGHT = 4, 30, 1280, 720
STAGE = 13, 7.4  # what both programs show by default, less a margin
STOCK = ["route", "field", "event", "sensor", "shape", "view", "key", "scene", "light", "frame"]


@dataclass(frozen=True)
class Film:
    count: int
    columns: int
    words: int  # in each item; with none it is a square

    @property
    def size(self) -> float:
        return round(0.7 * STAGE[1] / math.ceil(self.count / self.columns), 3)

    def items(self) -> list[tuple[str, tuple[float, ...], tuple[float, float], tuple[float, float]]]:
        """The text, the colour and the two places of each."""
        dice, rows = random.Random(1), math.ceil(self.count / self.columns)
        cells = [divmod(i, self.columns) for i in range(self.count)]
        places = [(round(STAGE[0] * ((column + 0.5) / self.columns - 0.5), 3), round(STAGE[1] * (0.5 - (row + 0.5) / rows), 3))
                  for row, column in cells]
        goals = dice.sample(places, self.count)
        return [(" ".join([*dice.choices(STOCK, k=self.words), str(i)]) if self.words else "",
                 (dice.randint(30, 100) / 100, dice.randint(30, 100) / 100, 1), places[i], goals[i]) for i in range(self.count)]

    def scene(self, moving: float = 1) -> str:
        """It moves for that share of the time, and rests before and after."""
        views = ["", ""]
        for i, (text, color, *places) in enumerate(self.items()):
            geometry = (f'Text {{ string "{text}" fontStyle USE Font }}' if text else
                        f"Rectangle2D {{ size {self.size} {self.size} }}")
            material = "UnlitMaterial {{ emissiveColor {} {} {} }}".format(*color)
            for view, (x, y) in enumerate(places):
                views[view] += (f'VobTranslate {{ key "k{i}" translation {x} {y} 0 children Shape {{ '
                                f"appearance Appearance {{ material {material} }} geometry {geometry} }} }}\n")
        return f"""#X3D V4.0 utf8
PROFILE Full
Shape {{ geometry Text {{ fontStyle DEF Font FontStyle {{ family "SANS" size {self.size} justify [ "MIDDLE" "MIDDLE" ] }} }} }}
DEF Clock TimeSensor {{ cycleInterval {SECONDS / moving} loop TRUE }}
DEF Player VobSceneInterpolator {{ hold {1 - moving} children [
VobScene {{ children [ {views[0]} ] }} VobScene {{ children [ {views[1]} ] }} ] }}
ROUTE Clock.fraction_changed TO Player.set_fraction
"""

    def manim(self) -> str:
        thing = (f'Text(text, font="DejaVu Sans", color=color).scale({1.39 * self.size})' if self.words else
                 f"Square({self.size}, fill_color=color, fill_opacity=1, stroke_width=0)")
        return f"""from manim import *

class Film(Scene):
    def construct(self):
        moves = []
        for text, parts, place, goal in {self.items()}:
            color = ManimColor([float(part) for part in parts])
            thing = {thing}.move_to([*place, 0])
            self.add(thing)
            moves.append(thing.animate.move_to([*goal, 0]))
        self.play(*moves, run_time={SECONDS}, rate_func=linear)
"""


FILMS = {"slide": Film(8, 1, 6), "tags": Film(200, 10, 1), "squares": Film(1000, 43, 0)}
