"""The benchmark's scenes, as VRML97 text. Each is driven by one TimeSensor with a 10 s cycle."""
import colorsys
import math
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass

Lines = Iterator[str]
PAINT = "appearance Appearance { material Material { diffuseColor 0.3 0.6 0.9 } }"


def spot(index: int, count: int) -> tuple[float, float]:
    """A place on a sunflower spiral that fills the default view."""
    radius = 3.8 * math.sqrt((index + 0.5) / count)
    return round(radius * math.cos(index * 2.399963), 4), round(radius * math.sin(index * 2.399963), 4)


def cube(index: int, count: int, name: str = "Cube") -> str:
    side = round(3.4 / math.sqrt(count), 5)
    return f"USE {name}" if index else f"DEF {name} Shape {{ {PAINT} geometry Box {{ size {side} {side} {side} }} }}"


def hop(index: int, count: int) -> str:
    x, y = spot(index, count)
    return f"[ {x} {y} 0, {y} {x} 0.5, {x} {y} 0 ]"


def drive(source: str, target: str) -> Lines:
    yield f"ROUTE Clock.fraction_changed TO {source}.set_fraction"
    yield f"ROUTE {source}.value_changed TO {target}"


def fanout(count: int) -> Lines:
    for i in range(count):
        yield f"DEF N{i} Transform {{ children {cube(i, count)} }}"
        yield f"DEF P{i} PositionInterpolator {{ key [ 0 0.5 1 ] keyValue {hop(i, count)} }}"
        yield from drive(f"P{i}", f"N{i}.set_translation")


def orient(count: int) -> Lines:
    for i in range(count):
        x, y = spot(i, count)
        turns = f"[ 1 0 0 0.1, 0 0.8 0.6 {1 + i % 100 / 100}, 0.6 0 0.8 2 ]"
        yield f"DEF N{i} Transform {{ translation {x} {y} 0 children {cube(i, count)} }}"
        yield f"DEF P{i} OrientationInterpolator {{ key [ 0 0.5 1 ] keyValue {turns} }}"
        yield from drive(f"P{i}", f"N{i}.set_rotation")


def protos(count: int) -> Lines:
    yield "PROTO Hopper [ eventIn SFFloat set_fraction exposedField MFVec3f stops [] ] {"
    yield f"DEF Body Transform {{ children {cube(0, count)} }}"
    yield "DEF Hop PositionInterpolator { set_fraction IS set_fraction key [ 0 0.5 1 ] keyValue IS stops }"
    yield "ROUTE Hop.value_changed TO Body.set_translation }"
    for i in range(count):
        yield f"DEF N{i} Hopper {{ stops {hop(i, count)} }} ROUTE Clock.fraction_changed TO N{i}.set_fraction"


def chain(count: int) -> Lines:
    yield "Shape { appearance Appearance { material DEF Glass Material {} } geometry Box {} }"
    for i in range(count):
        yield f"DEF P{i} ScalarInterpolator {{ key [ 0 1 ] keyValue [ 1 0 ] }}"
        yield f"ROUTE {f'P{i - 1}.value_changed' if i else 'Clock.fraction_changed'} TO P{i}.set_fraction"
    yield f"ROUTE P{count - 1}.value_changed TO Glass.set_transparency"


def cloud(count: int, depth: float) -> str:
    return "\n".join("{} {} {}".format(*spot(i, count), round(depth * math.sin(i), 4)) for i in range(count))


def morph(count: int) -> Lines:
    yield f"Shape {{ geometry PointSet {{ coord DEF Points Coordinate {{ point [ {cloud(count, 0)} ] }} }} }}"
    yield f"DEF P CoordinateInterpolator {{ key [ 0 1 ] keyValue [ {cloud(count, 0)}\n{cloud(count, 1)} ] }}"
    yield from drive("P", "Points.set_point")


def tiny(_: int) -> Lines:
    return fanout(1)


def idle(count: int) -> Lines:
    yield from fanout(1)
    yield f"Transform {{ children {cube(0, count, 'Speck')} }}"
    for i in range(1, count):
        yield "Transform {{ translation {} {} 0 children USE Speck }}".format(*spot(i, count))


def hill(side: int) -> str:
    """The fields of an IndexedFaceSet with `side` points each way."""
    steps = [round(7 * i / (side - 1) - 3.5, 4) for i in range(side)]
    points = "\n".join(f"{x} {y} {round(math.cos(x * y) / 4, 4)}" for y in steps for x in steps)
    cells = (row * side + column for row in range(side - 1) for column in range(side - 1))
    faces = "\n".join(f"{a} {a + 1} {a + side + 1} -1 {a} {a + side + 1} {a + side} -1" for a in cells)
    return f"coord DEF Points Coordinate {{ point [ {points} ] }} coordIndex [ {faces} ]"


def mesh(count: int) -> Lines:
    surface = hill(math.isqrt(count // 2) + 1)
    yield f"DEF N Transform {{ children Shape {{ {PAINT} geometry IndexedFaceSet {{ {surface} }} }} }}"
    yield "DEF P PositionInterpolator { key [ 0 1 ] keyValue [ 0 0 0, 1 0 0 ] }"
    yield from drive("P", "N.set_translation")


def system(index: int, count: int, view: int, key: str, inside: str = "") -> str:
    x, y = spot(index, count)
    place = f"{y} {x} 0" if view else f"{x} {y} 0"
    return f'VobTranslate {{ key "{key}" translation {place} children [ {inside or cube(index + view, count)} ] }}'


def views(systems: Callable[[int], Lines]) -> Lines:
    for view in 0, 1:
        yield "VobScene { children ["
        yield from systems(view)
        yield "] }"


def transition(systems: Callable[[int], Lines], player: str = "") -> Lines:
    yield f"DEF Replay InterpolatorInterpolator {{ key [ 0 0.25 1 ] }} DEF Player VobSceneInterpolator {{ {player} children ["
    yield from views(systems)
    yield "] }"
    yield from drive("Replay", "Player.set_fraction")


def flat(count: int) -> Callable[[int], Lines]:
    return lambda view: (system(i, count, view, f"k{i}") for i in range(count))


def keyed(count: int) -> Lines:
    return transition(flat(count))


def pointwise(count: int) -> Lines:
    def systems(view: int) -> Lines:
        yield f"Transform {{ rotation 0 0 1 {view} children ["
        yield from flat(count)(view)
        yield "] }"
    return transition(systems)


def nested(count: int) -> Lines:
    def systems(view: int) -> Lines:
        for i in range(0, count, 10):
            inside = cube(i + view, count // 10)
            for level in range(1, 10):
                inside = f'VobTranslate {{ key "k{i + level}" translation 0 0 {view / 20} children {inside} }}'
            yield system(i, count, view, f"k{i}", inside)
    return transition(systems)


def entering(count: int) -> Lines:
    return transition(lambda view: (system(i, count, view, f"k{i}" if i % 3 else f"k{i}-{view}") for i in range(count)),
                      "enterAt 0 exitAt 1")


def each_tick(output: str, statement: str, target: str) -> Lines:
    yield f"DEF Flip Script {{ eventIn SFTime tick eventOut {output} flipped field SFInt32 count 0"
    yield f'url "javascript: function tick() {{ count++; {statement} }}" }}'
    yield f"ROUTE Clock.time TO Flip.tick ROUTE Flip.flipped TO {target}"


def matched_each_tick(order: list[int]) -> Lines:
    """A key changes on each tick. The second view lists its systems in that order."""
    def systems(view: int) -> Lines:
        yield f'DEF Renamed{view} VobTranslate {{ key "even" }}'
        yield from (system(i, len(order), view, f"k{key if view else i}") for i, key in enumerate(order))
    yield from transition(systems)
    yield from each_tick("SFString", "flipped = count % 2 ? 'odd' : 'even';", "Renamed1.set_key")


def rematch(count: int) -> Lines:
    return matched_each_tick(list(range(count)))


def shuffled(count: int) -> Lines:
    return matched_each_tick(random.Random(1).sample(range(count), count))


def interrupted(count: int, duration: float = 0.5) -> Lines:
    yield f"DEF Player VobSwitch {{ whichChoice 0 duration {duration} children ["
    yield from views(flat(count))
    yield "] }"
    yield from each_tick("SFInt32", "flipped = count % 2;", "Player.set_whichChoice")


def late(count: int) -> Lines:
    """Each interruption comes past the middle, so it freezes the picture anew, as the first of a stream does."""
    return interrupted(count, 0.025)


def labels(count: int) -> Lines:
    yield f"Shape {{ geometry Text {{ fontStyle DEF Small FontStyle {{ size {round(3 / math.sqrt(count), 5)} }} }} }}"

    def label(i: int, view: int) -> str:
        return f"USE L{i}" if view else f'DEF L{i} Shape {{ geometry Text {{ string "No. {i}" fontStyle USE Small }} }}'
    yield from transition(lambda view: (system(i, count, view, f"k{i}", label(i, view)) for i in range(count)))


def words(count: int) -> Lines:
    """A page in which a tenth of the words are replaced, so that all the rest move."""
    dice = random.Random(1)
    stock = ["".join(dice.choices("etaoinshrdlucmfwyp", k=dice.randint(2, 9))) for _ in range(count)]
    pages = [dice.choices(stock, k=count)]
    pages.append([dice.choice(stock) if dice.random() < 0.1 else word for word in pages[0]])
    size = round(4.4 / math.sqrt(count), 5)
    return transition(lambda view: iter([f'VobText {{ key "page" width 10 size {size} string "{" ".join(pages[view])}" }}']))


def outlines(count: int) -> Lines:
    """Circles become stars with rounded tips, each of its own shape, filled and stroked."""
    radius = 2.6 / math.sqrt(count)

    def figure(i: int, view: int) -> str:
        common = 'key "k{}" translation {} {} 0 stroke 1 0.5 0 1 strokeWidth {:.5f}'.format(i, *spot(i, count), radius / 8)
        if not view:
            return f"VobCircle {{ {common} radius {radius:.5f} }}"
        corners = [(radius * (1.5 if k % 2 else 0.5), i + k * math.pi / 5) for k in range(11)]
        points = [f"{r * math.cos(angle):.5f} {r * math.sin(angle):.5f}" for r, angle in corners]
        return f'VobPath {{ {common} d "M {points[0]} Q {" ".join(points[1:])} Z" }}'
    return transition(lambda view: (figure(i, view) for i in range(count)))


def scripts(count: int) -> Lines:
    for i in range(count):
        x, y = spot(i, count)
        yield f"DEF N{i} Transform {{ children {cube(i, count)} }}"
        yield f"DEF P{i} Script {{ eventIn SFFloat set_fraction eventOut SFVec3f value_changed"
        yield f'url "javascript: function set_fraction(f) {{ value_changed = new SFVec3f({x}, {y}, f * f); }}" }}'
        yield from drive(f"P{i}", f"N{i}.set_translation")


def humanoid(count: int) -> Lines:
    """A spine of 64 joints, with each point of the skin shared between two of them."""
    side, joints = math.isqrt(count), 64
    bound: list[list[int]] = [[] for _ in range(joints)]
    for point in range(side * side):
        lower = point * (joints - 1) // (side * side)
        bound[lower].append(point)
        bound[lower + 1].append(point)
    yield f"HAnimHumanoid {{ skin Shape {{ {PAINT} geometry IndexedFaceSet {{ creaseAngle 3 {hill(side)} }} }}"
    yield "skinCoord USE Points skeleton"
    for j, points in enumerate(bound):
        yield f"DEF J{j} HAnimJoint {{ center 0 {round(7 * j / joints - 3.5, 4)} 0"
        yield f"skinCoordIndex [ {' '.join(map(str, points))} ] skinCoordWeight [ {'0.5 ' * len(points)}] children ["
    yield "] }" * joints + f" joints [ {' '.join(f'USE J{j}' for j in range(joints))} ] }}"
    yield "DEF P OrientationInterpolator { key [ 0 1 ] keyValue [ 0 0 1 0, 0 0 1 0.1 ] }"
    yield "ROUTE Clock.fraction_changed TO P.set_fraction"
    yield from (f"ROUTE P.value_changed TO J{j}.set_rotation" for j in range(joints))


def scatter(count: int) -> Lines:
    yield 'DEF N VobChart { mark "point" x "x" y "y" color "kind" data "x,y,kind'
    for i in range(count):
        yield "{},{},kind {}".format(*spot(i, count), i % 5)
    yield '" } DEF P PositionInterpolator { key [ 0 1 ] keyValue [ 0 0 0, 1 0 0 ] }'
    yield from drive("P", "N.set_translation")


def race(count: int) -> Lines:
    yield 'DEF N VobChart { y "name" x "size" time "year" sort "descending" limit 10 data "year,name,size'
    for year in range(60):
        for i in range(count):
            yield f"{1960 + year},name {i},{round(1000 * (2 + math.sin(i + year * (i % 7) / 30)))}"
    yield '" } ROUTE Clock.fraction_changed TO N.set_fraction'


def particles(count: int) -> Lines:
    """They live for 5 seconds, so all are alive at the median tick."""
    yield f"ParticleSystem {{ maxParticles {count} geometryType \"POINT\""
    yield "emitter PointEmitter { direction 0 0 0 speed 2 mass 1 } physics ForcePhysicsModel { force 0.5 -9.8 0.25 } }"


def bodies(count: int) -> Lines:
    """Stacks of three boxes and a ball, which never sleep."""
    side = math.isqrt(count) // 2 + 1
    yield f"DEF Floor CollidableShape {{ translation 0 -0.5 0 shape Shape {{ {PAINT} geometry Box {{ size 1000 1 1000 }} }} }}"
    yield f"Switch {{ choice [ DEF Crate Shape {{ {PAINT} geometry Box {{ size 1 1 1 }} }}"
    yield f"DEF Ball Shape {{ {PAINT} geometry Sphere {{ radius 0.5 }} }} ] }}"
    yield from (f"DEF C{i} CollidableShape {{ shape USE {'Ball' if i % 4 == 3 else 'Crate'} }}" for i in range(count))
    yield "RigidBodyCollection { collider CollisionCollection { frictionCoefficients 0.5 0.5 collidables [ USE Floor"
    yield from (f"USE C{i}" for i in range(count))
    yield "] } bodies ["
    for i in range(count):
        yield f"RigidBody {{ position {i // 4 % side * 1.5} {0.5 + i % 4} {i // 4 // side * 1.5} geometry USE C{i} }}"
    yield "] }"


def quicksort_steps(values: list[int], low: int, high: int) -> Iterator[tuple[list[int], str]]:
    if low >= high:
        return
    pivot, split = values[high], low
    for i in range(low, high + 1):
        if values[i] <= pivot:
            values[split], values[i] = values[i], values[split]
            if i != split:
                yield list(values), f"Quicksort: pivot {pivot + 1}"
            split += 1
    yield from quicksort_steps(values, low, split - 2)
    yield from quicksort_steps(values, split, high)


def sorting() -> Lines:
    """examples/sorting.x3d with a view for each swap. The example's Script makes its bars, so it cannot be baked."""
    start = [7, 2, 10, 4, 0, 9, 11, 1, 6, 3, 8, 5]
    steps = [(start, "Shuffled"), *quicksort_steps(list(start), 0, len(start) - 1)]
    yield 'Background { skyColor 0.05 0.06 0.1 } DEF Player VobSceneInterpolator { easing "ease" arc 0.25 children ['
    for values, caption in steps:
        yield f'VobScene {{ children [ VobText {{ key "caption" translation 0 3.2 0 string "{caption}" }}'
        for place, value in enumerate(values):
            fill = "fill {:.2f} {:.2f} {:.2f} 1".format(*colorsys.hsv_to_rgb((2.8 + 0.25 * value) / math.tau, 0.6, 0.95))
            yield f'VobTranslate {{ key "{value}" translation {0.8 * place - 4.4:.1f} -2.6 0 children ['
            yield f"VobBox {{ translation 0 {0.2 * (value + 1):.1f} 0 size 0.64 {0.4 * (value + 1):.1f} cornerRadius 0.08 {fill} }}"
            yield f"VobNumber {{ translation 0 -0.4 0 size 0.36 value {value + 1} {fill} }} ] }}"
        yield "] }"
    yield "] } ROUTE Clock.fraction_changed TO Player.set_fraction"


def scene_text(lines: Lines) -> str:
    return "#VRML V2.0 utf8\nDEF Clock TimeSensor { cycleInterval 10 loop TRUE }\n" + "\n".join(lines) + "\n"


@dataclass(frozen=True)
class Workload:
    lines: Callable[[int], Lines]
    count: int
    bare: str  # the loop of bare.c that does the same arithmetic
    is_standard: bool = False  # other players can play it
    moving: int = 0  # how many things move, where that is not `count`
    has_figures: bool = False
    ticks: int = 0  # where the usual second is too short
    uses_ode: bool = False  # its bare loop is bare_ode.c

    def text(self, count: int) -> str:
        return scene_text(self.lines(count))


WORKLOADS = {workload.lines.__name__: workload for workload in [
    Workload(tiny, 1, "translate", True, moving=1),
    Workload(fanout, 10_000, "translate", True),
    Workload(orient, 10_000, "turn", True),
    Workload(protos, 5_000, "translate", True),
    Workload(chain, 1_000, "chain", True),
    Workload(morph, 100_000, "points", True),
    Workload(idle, 100_000, "translate", True, moving=1),
    Workload(mesh, 1_000_000, "translate", True, moving=1),
    Workload(keyed, 100_000, "points"),
    Workload(pointwise, 100_000, "maps"),
    Workload(nested, 100_000, "nested"),
    Workload(entering, 100_000, "points"),
    Workload(rematch, 100_000, "points"),
    Workload(shuffled, 100_000, "points"),
    Workload(interrupted, 100_000, "interrupt"),
    Workload(late, 100_000, "interrupt"),
    Workload(labels, 10_000, "points"),
    Workload(words, 500, "points", has_figures=True),
    Workload(outlines, 200, "points", has_figures=True),
    Workload(scatter, 100_000, "translate", moving=1),
    Workload(race, 200, "points", has_figures=True),
    Workload(scripts, 1_000, "translate"),
    Workload(humanoid, 100_000, "skin"),
    Workload(particles, 100_000, "particles", ticks=900),
    Workload(bodies, 1_000, "bodies", uses_ode=True),
]}
