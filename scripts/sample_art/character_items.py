"""The wardrobe. Cloth takes the stand-in ramp; buttons, bands and buckles keep colours of their own."""
from .character_body import Item, domed, rounded
from .character_rig import CENTRE, GRID, OUTLINE, Limb
from .palette import ramp
from .shading import BASE, DEEP, LIGHT, LINE, SHADOW, cylinder
from .shapes import Mask, grow, rim, ring, shift, shrink

BRASS = ramp(f"{OUTLINE} b8601c e08e1e fab82d ffd24a")
STEEL = ramp(f"{OUTLINE} 566078 8490a8 b4c0d0 eef4fa")
PLUME = ramp(f"{OUTLINE} 8c1c30 c02c38 e85040 ff9060")


class LowShoes(Item):
    def leg(self, leg: Limb) -> None:
        c = self.canvas
        shoe = self.rig.foot(leg) | (leg.mask(0.2) & (c.y > leg.end[1] - 1))
        c.solid(shoe, self.cloth, rounded)
        c.darken(rim(shoe, 0, 1), 2)
        c.darken(shoe & leg.far)


class Boots(Item):
    def leg(self, leg: Limb) -> None:
        c, top = self.canvas, leg.end[1] - 4
        cuff = leg.mask(0.7) & (c.y > top) & (c.y < top + 2)
        boot = self.rig.foot(leg) | (leg.mask(0.3) & (c.y > top)) | cuff
        c.solid(boot, self.cloth, rounded)
        c.flat(cuff & ~rim(cuff, 1, 0), self.cloth, LIGHT)
        c.darken(boot & ~cuff & shift(cuff, 0, 1))
        c.darken(rim(boot, 0, 1), 2)
        c.darken(boot & leg.far)


class Trousers(Item):
    def leg(self, leg: Limb) -> None:
        c = self.canvas
        tube = leg.mask(0.3) & (c.y > self.rig.waist) & (c.y < leg.end[1] - 0.5)
        c.solid(tube, self.cloth, rounded)
        c.darken(rim(tube, 0, 1) & (c.y > leg.middle[1]))
        c.darken(tube & leg.far)

    def hips(self) -> None:
        self.canvas.solid(self.rig.pelvis(), self.cloth, cylinder)
        self.canvas.darken(rim(self.rig.pelvis(), 0, -1))


class Skirt(Item):
    def hips(self) -> None:
        c, rig = self.canvas, self.rig
        flare = rig.hips + 3 + (abs(rig.sway) if rig.profile else 0)
        hem, middle = rig.waist + 8, CENTRE + (0 if rig.profile else rig.sway)
        skirt = c.polygon((CENTRE - rig.hips, rig.waist), (CENTRE + rig.hips, rig.waist), (middle + flare, hem),
                          (middle - flare, hem))
        c.flat(ring(skirt) & (c.y > rig.waist), self.cloth, LINE)
        c.solid(skirt, self.cloth, cylinder)
        for fold in (-0.4, 0.1):
            pleat = c.stroke((CENTRE + fold * rig.hips, rig.waist + 3, 0.5), (middle + fold * flare, hem, 0.6))
            c.darken(skirt & pleat)
        c.darken(rim(skirt, 0, 1) | (skirt & (c.y < rig.waist + 1)))


class LongSleeved(Item):
    def torso(self) -> None:
        c, body = self.canvas, self.rig.torso(hem=1)
        c.solid(body, self.cloth, cylinder)
        c.flat(ring(body) & (c.y > self.rig.waist + 1), self.cloth, LINE)
        self.decorate(body)

    def decorate(self, body: Mask) -> None:
        pass

    def arm(self, arm: Limb) -> None:
        c = self.canvas
        x, y, radius = arm.end
        hand = c.ellipse(x, y + 0.5, radius + 0.6, radius) | (c.y > y)
        sleeve = (arm.mask() | (arm.mask(0.4) & (c.y < self.rig.chin + 6))) & ~hand
        c.solid(sleeve, self.cloth, rounded)
        c.darken(sleeve & grow(hand))
        c.darken(sleeve & arm.far)


class Sweater(LongSleeved):
    def decorate(self, body: Mask) -> None:
        c, rig = self.canvas, self.rig
        c.flat(body & (c.y // 1 == rig.chin + 5 + c.x // 2 % 2), self.cloth, LIGHT)
        c.darken(body & (c.y > rig.waist - 1) & (c.x % 2 < 1))
        c.darken(body & c.ellipse(CENTRE, rig.chin, 4.5, 3.2))


class Jacket(LongSleeved):
    def decorate(self, body: Mask) -> None:
        c, rig = self.canvas, self.rig
        c.darken(rim(body, 0, 1))
        if rig.direction == "north":
            c.darken(c.rect(CENTRE - 4, rig.chin + 1, 8, 2) | c.rect(CENTRE, rig.waist - 4, 1, 4))
            return
        front = CENTRE + rig.hips - 2 if rig.profile else CENTRE - 1
        if not rig.profile:
            collar = "44411444 .442244. ..2112.."
            for tone in (DEEP, SHADOW, LIGHT):
                c.flat(c.stencil(collar, CENTRE - 4, rig.chin + 1, str(tone)), self.cloth, tone)
            c.flat(body & c.rect(CENTRE + 1, rig.chin + 4, 1, 20), self.cloth, DEEP)
        for y in range(rig.chin + 5, rig.waist, 3):
            c.flat(c.rect(front, y, 1 if rig.profile else 2, 1), BRASS)


class Hair(Item):
    def scalp(self, nape: int) -> Mask:
        """The hair that lies on the head, down to `nape` rows below the crown, with the face left open."""
        rig = self.rig
        cap = GRID.ellipse(CENTRE, rig.crown + 7, rig.build.head + 1.2, 8.8, power=2.4) & (GRID.y < rig.crown + nape)
        return cap & ~self.face()

    def face(self) -> Mask:
        rig = self.rig
        if rig.direction == "north":
            return GRID.empty()
        if rig.profile:
            return GRID.ellipse(CENTRE + 7, rig.crown + 12, 7.5, 8, power=3)
        return GRID.ellipse(CENTRE, rig.crown + 12, rig.build.head - 1, 8, power=3.5)

    def comb(self, hair: Mask) -> None:
        """Paints hair with a band of shine and a few strands."""
        c, crown = self.canvas, self.rig.crown
        c.solid(hair, self.cloth, lambda mask: domed(mask).clip(max=BASE), lined=True)
        shine = rim(c.ellipse(CENTRE - 1, crown + 6, 7.5, 5.5), 0, -2) & (c.x < CENTRE + 3) & (c.y < crown + 4)
        c.flat(shine & shrink(hair) & (c.x % 4 > 1), self.cloth, LIGHT)
        c.darken(hair & (c.y > crown + 6) & (c.x % 4 < 1) & ((c.y - crown + c.x // 4 * 3) % 8 < 5))
        c.darken(rim(hair, 0, 1))


class LongHair(Hair):
    def fall(self) -> Mask:
        rig = self.rig
        half, top, bottom = rig.build.head, rig.crown + 8, rig.chin + 4
        if rig.profile:
            return GRID.stroke((CENTRE - 4, top, 5), (CENTRE - 6 - abs(rig.sway), bottom, 3))
        if rig.direction == "north":
            sheet = GRID.polygon((CENTRE - half - 1, top), (CENTRE + half + 1, top),
                                 (CENTRE + half + rig.sway, bottom), (CENTRE - half + rig.sway, bottom))
            return sheet | GRID.ellipse(CENTRE + rig.sway, bottom - 1, half, 4)
        locks = [GRID.stroke((CENTRE + side * half, top, 1.6), (CENTRE + side * (half + 0.5), rig.chin - 2, 2.2),
                             (CENTRE + side * (half - 1), bottom, 1)) for side in (-1, 1)]
        return locks[0] | locks[1]

    def head(self) -> None:
        hair = self.scalp(13) | self.fall()
        if self.rig.direction == "south":
            hair |= GRID.stencil("######... ####..... ##.......", CENTRE - 7, self.rig.crown + 3)
        self.comb(hair)


class SpikyHair(Hair):
    def head(self) -> None:
        rig = self.rig
        hair = self.scalp(9 if rig.direction == "south" else 12)
        lean = -2 if rig.profile else 0
        for root, x, y in ((-6, -11, 3), (-5, -8.5, -3), (-2, -3.5, -4), (2, 3, -4), (5, 8.5, -3), (6, 11, 3)):
            tip = (CENTRE + x + lean, rig.crown + y + 1, 0.6)
            hair |= GRID.stroke((CENTRE + root, rig.crown + 3 + max(y, 0), 3.2), tip) & ~self.face()
        if rig.direction == "south":
            hair |= GRID.stencil("### .#.", CENTRE - 2, rig.crown + 4)
        self.comb(hair)


class Cap(Item):
    def head(self) -> None:
        c, rig = self.canvas, self.rig
        band = rig.crown + (7 if rig.direction == "north" else 4)
        dome = c.ellipse(CENTRE, rig.crown + 5, rig.build.head + 1.4, 8.5, power=2.4) & (c.y < band)
        peak = c.empty()
        if rig.profile:
            peak = c.stroke((CENTRE + 3, band, 1), (CENTRE + 13, band, 1))
        elif rig.direction == "south":
            peak = c.ellipse(CENTRE, band - 0.5, rig.build.head + 2.4, 1.9, power=3)
        c.solid(dome | peak, self.cloth, domed, lined=True)
        c.darken(dome & shift(peak, 0, -1) & ~peak, 2)
        c.flat(rim(peak, 0, -1) & (c.x < CENTRE + 3 + 9 * rig.profile), self.cloth, LIGHT)
        c.darken(rim(dome | peak, 0, 1))
        if rig.direction == "north":
            c.flat(c.stencil(".##. ####", CENTRE - 2, band - 3), self.cloth, DEEP)


class WizardHat(Item):
    def head(self) -> None:
        c, rig = self.canvas, self.rig
        base, bend = rig.crown + 2, 1 if rig.direction == "south" else -1
        brim = c.ellipse(CENTRE, base + 0.5, rig.build.head + 6, 2.6)
        cone = c.stroke((CENTRE, base, 7.6), (CENTRE + bend, base - 7, 3.4), (CENTRE + bend * 3, base - 11, 1.8),
                        (CENTRE + bend * 7, base - 10, 0.8)) & (c.y < base)
        c.solid(brim | cone, self.cloth, rounded, lined=True)
        c.darken(rim(brim, 0, 1) | (brim & shift(cone, 3, 1)))
        c.solid(cone, self.cloth, cylinder)
        c.solid(cone & (c.y > base - 2), BRASS, cylinder)


class PlumedHelmet(Item):
    """It has colours of its own, and uses no cloth."""

    def head(self) -> None:
        c, rig = self.canvas, self.rig
        back = -1 if rig.profile else 0
        plume = c.stroke((CENTRE, rig.crown - 2, 1.4), (CENTRE + back * 2, rig.crown - 6, 2.4),
                         (CENTRE + (back * 9 or 4), rig.crown - 4, 1.2))
        c.solid(plume, PLUME, rounded, lined=True)
        band = rig.crown + (10 if rig.direction == "north" else 5)
        dome = c.ellipse(CENTRE, rig.crown + 6, rig.build.head + 1.4, 9, power=2.2)
        cheeks = (c.x < CENTRE - 1) if rig.profile else (abs(c.x - CENTRE) > rig.build.head - 2)
        shell = dome & ((c.y < band) | (cheeks & (c.y < rig.crown + 11)))
        c.solid(shell, STEEL, domed, lined=True)
        c.solid(shell & (c.y > band - 2) & (c.y < band), BRASS, cylinder)


ITEMS: dict[str, type[Item]] = {
    "shoes_boots": Boots,
    "shoes_low": LowShoes,
    "bottom_trousers": Trousers,
    "bottom_skirt": Skirt,
    "top_jacket": Jacket,
    "top_sweater": Sweater,
    "hair_long": LongHair,
    "hair_spiky": SpikyHair,
    "hat_cap": Cap,
    "hat_wizard": WizardHat,
}
