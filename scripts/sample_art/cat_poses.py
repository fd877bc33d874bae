"""The cat's anatomy: each pose is a stack of body parts, facing left."""
from dataclasses import dataclass
from enum import Enum, auto

from .shapes import Grid, Joint, Mask

CELL = 40
GRID = Grid(CELL, CELL)
GROUND = 37

# Heads are text pictures: # fur, e inner ear, s stripe, m muzzle, n nose, l lid or mouth, i iris, p pupil, g glint.
AWAKE = """
    ..#.............#..
    .###...........###.
    .#e##.........##e#.
    .#ee##.......##ee#.
    .#eee##s#s#s##eee#.
    .#ee###s#s#s###ee#.
    .########s########.
    .#################.
    .###gpp#####gpp###.
    ss##ppp#####ppp##ss
    ####ipi##m##ipi####
    ss##iii#mnm#iii##ss
    .#####mmmlmmm#####.
    ..###mmmmmmmmm###..
    ....##mmmmmmm##....
"""
ASLEEP = """
    ..#.............#..
    .###...........###.
    .#e##.........##e#.
    .#ee##.......##ee#.
    .#eee##s#s#s##eee#.
    .#ee###s#s#s###ee#.
    .########s########.
    .#################.
    .#################.
    ss#l##l#####l##l#ss
    ####ll###m###ll####
    ss######mnm######ss
    .#####mmmlmmm#####.
    ..###mmmmmmmmm###..
    ....##mmmmmmm##....
"""
KITTEN = """
    .##.........##.
    .#e#.......#e#.
    .#ee#s#s#s#ee#.
    .#e##s#s#s##e#.
    .######s######.
    .#############.
    ###gpp###gpp###
    s##ppp###ppp##s
    ###ipi#m#ipi###
    s#####mnm#####s
    .####mmlmm####.
    ...##mmmmm##...
"""


class Kind(Enum):
    TAIL = auto()
    FAR_LEG = auto()
    TORSO = auto()
    HAUNCH = auto()
    LEG = auto()
    HEAD = auto()


@dataclass(frozen=True)
class Part:
    """`spine` runs from the part's root to its tip. No line is drawn round the part above row `joined_above`."""
    kind: Kind
    mask: Mask
    spine: tuple[Joint, ...]
    joined_above: float = 0


@dataclass(frozen=True)
class Pose:
    """The parts under the head, back to front, and the head's picture with its upper left corner."""
    body: tuple[Part, ...]
    face: str
    left: int
    top: int

    def feature(self, letters: str) -> Mask:
        return GRID.stencil(self.face, self.left, self.top, letters)

    @property
    def head(self) -> Part:
        rows = self.face.split()
        centre = (self.left + len(rows[0]) / 2, self.top + len(rows) - 4, len(rows[0]) / 2)
        return Part(Kind.HEAD, self.feature("#esmnlipg"), (centre,))

    @property
    def parts(self) -> tuple[Part, ...]:
        return (*self.body, self.head)


def _part(kind: Kind, *spine: Joint, joined_above: float = 0) -> Part:
    return Part(kind, GRID.stroke(*spine) & (GRID.y < GROUND), spine, joined_above)


def _leg(kind: Kind, *spine: Joint, joined_above: float = 0) -> Part:
    x, y, radius = spine[-1]
    paw = GRID.ellipse(x - 0.5, y + 0.5, radius + 0.7, 1.7)
    return Part(kind, (GRID.stroke(*spine) | paw) & (GRID.y < GROUND), spine, joined_above)


def _kitten() -> Pose:
    return Pose((
        _part(Kind.TAIL, (25, 33, 1.4), (29, 31, 1.5), (30, 27, 1.5), (29.5, 25, 1)),
        _part(Kind.TORSO, (18, 29, 4.5), (22, 33, 4.6), joined_above=GROUND),
        _leg(Kind.LEG, (15.5, 30, 1.5), (15.5, 35.5, 1.4), joined_above=33),
        _leg(Kind.LEG, (19.5, 30, 1.5), (19.5, 35.5, 1.4), joined_above=33),
    ), KITTEN, 10, 16)


def _sitting() -> Pose:
    return Pose((
        _part(Kind.TAIL, (27, 35, 1.8), (32, 34, 1.9), (34.5, 30, 2), (33.5, 25, 2), (33.5, 21, 2), (35, 19, 1.6)),
        _part(Kind.TORSO, (16, 23, 5.45), (20.5, 31, 7.4)),
        _part(Kind.HAUNCH, (24, 31, 4.4), (24, 33, 4.6), joined_above=28),
        _leg(Kind.LEG, (25, 35.5, 1.5), (22.5, 35.5, 1.5), joined_above=35),
        _leg(Kind.LEG, (12.5, 26, 2), (13, 35.5, 1.7), joined_above=29),
        _leg(Kind.LEG, (18, 26, 2.2), (18, 35.5, 1.7), joined_above=29),
    ), AWAKE, 6, 5)


def _standing() -> Pose:
    return Pose((
        _leg(Kind.FAR_LEG, (11.5, 26, 1.9), (11.5, 35.5, 1.5)),
        _leg(Kind.FAR_LEG, (26, 26, 2.5), (27, 32, 1.5), (26.5, 35.5, 1.5)),
        _part(Kind.TAIL, (30, 22, 1.8), (34, 18, 1.9), (35, 13, 2), (34, 9, 2), (31, 7, 1.7)),
        _part(Kind.TORSO, (14, 24.5, 5.6), (21, 25, 5), (28, 24.5, 5.2), joined_above=26),
        _leg(Kind.LEG, (16, 26, 2.6), (16.5, 31, 1.8), (16.5, 35.5, 1.6), joined_above=30),
        _leg(Kind.LEG, (29.5, 26, 3.6), (32, 32, 1.7), (31.5, 35.5, 1.6), joined_above=29),
    ), AWAKE, 2, 8)


def _walking() -> Pose:
    return Pose((
        _leg(Kind.FAR_LEG, (16, 27, 2), (18, 32, 1.6), (19.5, 35.5, 1.5)),
        _leg(Kind.FAR_LEG, (27, 27, 2.5), (27, 32, 1.6), (25.5, 35.5, 1.5)),
        _part(Kind.TAIL, (30, 23, 1.8), (33, 19, 1.9), (32.5, 14, 2), (33.5, 10, 2), (36, 8.5, 1.6)),
        _part(Kind.TORSO, (14, 25.5, 5.4), (21, 25.5, 4.8), (28, 25, 5), joined_above=26),
        _leg(Kind.LEG, (13.5, 27, 2.6), (10.5, 31.5, 1.9), (8, 35, 1.6), joined_above=30),
        _leg(Kind.LEG, (29.5, 26.5, 3.5), (34, 31.5, 1.7), (35.5, 35.5, 1.5), joined_above=29),
    ), AWAKE, 2, 10)


def _sleeping() -> Pose:
    return Pose((
        _part(Kind.TORSO, (17, 30, 7), (23, 28.5, 8.5), (28, 29.5, 7.9)),
        _part(Kind.HAUNCH, (28, 31, 4.5), (30, 31, 5), joined_above=26),
        _part(Kind.TAIL, (34, 31, 1.8), (33, 34.5, 2), (28, 35, 2), (22, 35, 1.9), joined_above=33),
        _leg(Kind.LEG, (9, 35.5, 1.5), (6, 35.5, 1.5)),
        _leg(Kind.LEG, (17, 35.5, 1.5), (15, 35.5, 1.5)),
    ), ASLEEP, 2, 20)


POSES = {"kitten": _kitten(), "sitting": _sitting(), "standing": _standing(), "walking": _walking(),
         "sleeping": _sleeping()}
