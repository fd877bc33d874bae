"""The bodies' builds, and where their limbs are in each frame of the walk and the jump."""
from dataclasses import dataclass

from .palette import Colour, Ramp, colour, ramp
from .shapes import Grid, Joint, Mask

CELL = 64
GRID = Grid(CELL, CELL)
CENTRE = 32
GROUND = 60
DIRECTIONS = ("south", "east", "north")
WALK_FRAMES = 4

OUTLINE = "211826"


@dataclass(frozen=True)
class Build:
    """`crown`, `chin` and `waist` are rows; the other numbers are half widths."""
    skin: Ramp
    iris: Colour
    crown: int
    chin: int
    waist: int
    head: int
    shoulders: int
    hips: int
    depth: int
    arm: float
    leg: float
    heavy_brows: bool


BUILDS = {
    "scout": Build(ramp(f"{OUTLINE} b06a58 dc9873 f5c096 ffdfb8"), colour("3566c2"), crown=17, chin=32, waist=44,
                   head=8, shoulders=5, hips=5, depth=5, arm=1.5, leg=2, heavy_brows=False),
    "smith": Build(ramp(f"{OUTLINE} 63382e 875033 aa6d42 c98f58"), colour("43284f"), crown=14, chin=29, waist=43,
                   head=8, shoulders=7, hips=7, depth=6, arm=2, leg=2.8, heavy_brows=True),
}

# A leg's step is its knee's and ankle's reach forwards, and its foot's lift. The walk is reach, bear, push, swing.
STANDING = (0.0, 0.0, 0)
STEPS = ((3.5, 6.0, 0), (0.0, -0.5, 0), (-2.0, -6.0, 1), (2.5, -3.0, 3))
# From the front or the back a step shows only as a lift, and an arm's swing as a change of length.
FRONT_LIFTS = (0, 0, 3, 1)
ARM_SWINGS = (-1, 0, 1, 0)


@dataclass(frozen=True)
class Leap:
    """One frame of the jump, in pixels: how far the body sinks, the feet lift, the knees bend and the arms spread."""
    sink: int = 0
    lift: int = 0
    knee: float = 0
    spread: int = 0


JUMP = (Leap(3, 0, 3.5, 0), Leap(-3, 3, 0.5, 3), Leap(-7, 11, 4, 5), Leap(-4, 5, 1.5, 4), Leap(2, 0, 2.5, 1))


@dataclass(frozen=True)
class Limb:
    root: Joint
    middle: Joint
    end: Joint
    far: bool = False

    def mask(self, ease: float = 0) -> Mask:
        """The limb, or with `ease` a garment that much wider."""
        return GRID.stroke(*((x, y, radius + ease) for x, y, radius in (self.root, self.middle, self.end)))


class Rig:
    """One body in one frame. `step` is the frame of the walk, or None for standing or a `leap`."""

    def __init__(self, build: Build, direction: str, step: int | None, leap: Leap = Leap()) -> None:
        self.build, self.direction, self.leap = build, direction, leap
        self.profile = direction == "east"
        bob = 1 if step in (0, 2) else leap.sink
        self.crown, self.chin, self.waist = build.crown + bob, build.chin + bob, build.waist + bob
        self.hips = build.depth if self.profile else build.hips
        phases = [None if step is None else (step + offset) % WALK_FRAMES for offset in (2, 0)]
        self.sway = 0 if step is None else ARM_SWINGS[step]
        self.legs = [self._leg(side, phase) for side, phase in zip((1, -1), phases)]
        self.arms = [self._arm(side, phase) for side, phase in zip((1, -1), phases)]

    def _leg(self, side: int, phase: int | None) -> Limb:
        radius = self.build.leg
        knee, ankle, lift = STANDING if phase is None else STEPS[phase]
        x = CENTRE + side * (self.build.hips - round(radius))
        if self.profile:
            x = CENTRE + (side * 2 if phase is None else 0)
        else:
            knee, ankle, lift = 0, 0, 0 if phase is None else FRONT_LIFTS[phase]
        knee += self.leap.knee * (1 if self.profile else side / 3)
        top, bottom = self.waist + 2, GROUND - 2.5 - lift - self.leap.lift
        return Limb((x, top, radius + 0.3), (x + knee, (top + bottom) / 2, radius), (x + ankle, bottom, radius - 0.3),
                    far=side > 0 and self.profile or lift > 2 and not self.profile)

    def _arm(self, side: int, phase: int | None) -> Limb:
        radius, swing = self.build.arm, 0 if phase is None else ARM_SWINGS[phase]
        top, spread = self.chin + 2 + radius, self.leap.spread
        if self.profile:
            x, wrist = CENTRE - 0.5, self.waist - abs(swing) * 1.5 - spread
            return Limb((x, top + 0.5, radius), (x + swing * 2.5 - 0.5 - spread / 2, (top + wrist) / 2 + 0.5, radius),
                        (x + swing * (self.build.depth + 2) - spread * 1.5, wrist, radius + 0.3), far=side > 0)
        x, wrist = CENTRE + side * (self.build.shoulders + radius + 0.6), self.waist - 0.5 + swing * 1.5 - spread
        return Limb((x - side * radius * 1.2, top, radius), (x + side * spread / 2, (top + wrist) / 2, radius),
                    (x + side * (0.4 - max(swing, 0) + spread), wrist, radius + 0.3))

    def head(self) -> Mask:
        half, middle = self.build.head, (self.crown + self.chin) / 2
        skull = GRID.ellipse(CENTRE, middle, half, 7.6, power=2.4)
        if self.build.heavy_brows:
            skull |= GRID.ellipse(CENTRE + self.profile, middle + 3, half - self.profile, 4.6, power=3.5)
        if self.profile:
            return skull | GRID.rect(CENTRE + half, self.crown + 9, 1, 2)
        return skull | GRID.rect(CENTRE - half - 1, self.crown + 8, 2 * half + 2, 3)

    def torso(self, hem: int = 0) -> Mask:
        top = self.build.depth if self.profile else self.build.shoulders + 1
        left, right, bottom = CENTRE - self.hips, CENTRE + self.hips, self.waist + hem
        return GRID.polygon((CENTRE - top + 3, self.chin), (CENTRE + top - 3, self.chin), (CENTRE + top, self.chin + 3),
                            (right, self.chin + 7), (right, bottom), (left, bottom), (left, self.chin + 7),
                            (CENTRE - top, self.chin + 3))

    def pelvis(self) -> Mask:
        return GRID.rect(CENTRE - self.hips, self.waist, 2 * self.hips, 3)

    def foot(self, leg: Limb) -> Mask:
        x, y, radius = leg.end
        if self.profile:
            return GRID.stroke((x - 0.3, y + 1, 1.6), (x + radius + 1, y + 1.5, 1.1))
        return GRID.ellipse(x + (0.5 if x > CENTRE else -0.5), y + 1.2, radius + 0.9, 1.6, power=3)
