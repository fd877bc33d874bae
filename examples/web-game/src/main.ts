// A knight gathers coins and spends them on sleeping slimes, which then follow in a line.
import { Application, Container, Graphics, Point, Sprite } from "pixi.js";
import { loadAtlas, recolorFilter } from "spritebake/pixi";
import { loadSheets } from "spritebake/runtime";
import type { Look } from "spritebake/runtime";
import flagsModule from "spritebake:flags";
import heroesModule from "spritebake:heroes";
import propsModule from "spritebake:props";
import slimesModule from "spritebake:slimes";

import { menu, showCreator } from "./creator";
import { Hero } from "./hero";
import type { Facing } from "./hero";
import { listen } from "./input";

const [WIDTH, HEIGHT] = [480, 300];
/** The part of the meadow that feet may stand on. The scenery is around it. */
const FIELD = { left: 56, top: 112, right: 424, bottom: 284 };
/** In pixels a second. */
const SPEED = 90;
const PRICE = 3;

const distance = (one: Point, other: Point) => Math.hypot(one.x - other.x, one.y - other.y);
const clamp = (value: number, low: number, high: number) => Math.min(Math.max(value, low), high);
const between = (low: number, high: number) => Math.round(low + Math.random() * (high - low));

/** Takes a step towards `goal`, and stops `gap` short of it. Returns how far it went along each axis. */
function walk(walker: Container, goal: Point, step: number, gap = 0): Point {
  const { x, y } = walker;
  const far = distance(walker.position, goal);
  const share = far > gap ? Math.min(step, far - gap) / far : 0;
  walker.x = clamp(x + (goal.x - x) * share, FIELD.left, FIELD.right);
  walker.y = clamp(y + (goal.y - y) * share, FIELD.top, FIELD.bottom);
  return new Point(walker.x - x, walker.y - y);
}

function grass(): Graphics {
  const ground = new Graphics().ellipse(240, 196, 196, 92).fill("#94c973").ellipse(240, 98, 64, 20).fill("#dcc795");
  for (let tuft = 0; tuft < 90; tuft++) {
    const [x, y] = [(tuft * 197) % WIDTH, 124 + ((tuft * tuft * 31) % (HEIGHT - 124))];
    if (tuft % 5 === 0) ground.rect(x, y, 2, 2).fill(tuft % 2 ? "#fff6d8" : "#ffd257");
    else ground.rect(x, y, 1, 3).rect(x + 2, y - 1, 1, 4).fill("#6aa85a");
  }
  return ground;
}

function write(id: string, text: string | number): void {
  document.getElementById(id)!.textContent = String(text);
}

/** Dresses the hero as the rule's knight until the player chooses a look, and again whenever the art is saved. */
async function offerLooks(hero: Hero): Promise<void> {
  let chosen: Look | undefined;
  async function offer({ manifest, urls }: typeof heroesModule): Promise<void> {
    const section = manifest.characters!;
    const sheets = await loadSheets(manifest, (file) => urls[file]);
    const start = { ...section.looks.knight, ...chosen };
    hero.dress(manifest, start, sheets);
    const dress = (look: Look) => hero.dress(manifest, (chosen = look), sheets);
    showCreator(document.getElementById("creator")!, section, start, dress);
  }
  await offer(heroesModule);
  heroesModule.subscribe?.((next) => void offer(next));
}

async function play(): Promise<void> {
  const canvas = document.querySelector("canvas")!;
  const app = new Application();
  await app.init({ canvas, width: WIDTH, height: HEIGHT, background: "#84bb69", roundPixels: true });

  // One call loads an atlas. Under `vite dev` it also keeps the atlas in step with the art.
  const [props, flags, slimes] = await Promise.all([
    loadAtlas(app, propsModule, { filter: "nearest" }),
    loadAtlas(app, flagsModule, { filter: "nearest" }),
    loadAtlas(app, slimesModule, { filter: "nearest" }),
  ]);

  const sword = new Sprite(props.texture("loot/sword"));
  sword.anchor.set(8 / 32, 23 / 32);
  const knight = new Hero(sword);
  await offerLooks(knight);

  const world = new Container({ sortableChildren: true });
  app.stage.addChild(grass(), world);
  /** Puts something in the world, with its foot at that place. */
  function stand<Thing extends Sprite>(thing: Thing, x: number, y: number): Thing {
    thing.anchor.set(0.5, 1);
    thing.position.set(x, y);
    return world.addChild(thing);
  }

  // The names are checked: TypeScript refuses one that the atlas lacks.
  const scenery = [
    ["village/cottage", 240, 92], ["village/well", 150, 100], ["village/barrel", 292, 94], ["village/crate", 318, 98],
    ["nature/oak", 34, 84], ["nature/pine", 92, 70], ["nature/pine", 408, 72], ["nature/oak", 452, 96],
    ["nature/pine", 20, 170], ["nature/bush", 24, 226], ["nature/mushrooms", 26, 288], ["village/sign", 456, 160],
    ["nature/boulder", 458, 226], ["nature/bush", 456, 292],
  ] as const;
  for (const [name, x, y] of scenery) stand(new Sprite(props.texture(name)), x, y);
  stand(props.animation("village/torch"), 194, 98);

  // The atlas holds the banner once. A filter gives it a team's colours.
  const banner = stand(flags.animation("banner"), 368, 100);
  const teams = flags.manifest.variants ?? {};
  const team = document.getElementById("team")!.appendChild(menu("team", ["", ...Object.keys(teams)], ""));
  team.oninput = () => (banner.filters = team.value ? [recolorFilter(teams[team.value])] : []);

  world.addChild(knight).position.set(240, 200);
  let facing: Facing = "south";
  const coins = [[310, 200], [170, 170], [250, 266], [340, 140], [150, 232]]
    .map(([x, y]) => stand(props.animation("loot/coin"), x, y));
  const homes = [["lime", 92, 150], ["berry", 392, 160], ["tide", 104, 268], ["honey", 376, 262]] as const;
  const sleepers = new Map(homes.map(([color, x, y]) => {
    return [stand(slimes.animation(`slime/${color}/sleepy`, { animationSpeed: 0.4 }), x, y), color];
  }));
  const friends: Sprite[] = [];
  let purse = 0;

  const goalFrom = listen(canvas);
  app.ticker.add(({ deltaMS, lastTime }) => {
    const step = (SPEED * deltaMS) / 1000;
    const moved = walk(knight, goalFrom(knight.position) ?? knight.position, step);
    const isWalking = Math.hypot(moved.x, moved.y) > step / 10;
    // On a diagonal he faces sideways.
    if (isWalking && Math.abs(moved.x) > 0.9 * Math.abs(moved.y)) facing = moved.x > 0 ? "east" : "west";
    else if (isWalking) facing = moved.y > 0 ? "south" : "north";
    knight.show(isWalking ? "walk" : "stand", facing, Math.max(lastTime, 0));

    for (const coin of coins) {
      if (distance(coin.position, knight.position) > 16) continue;
      write("coins", ++purse);
      while (distance(coin.position, knight.position) < 80)
        coin.position.set(between(FIELD.left, FIELD.right), between(FIELD.top + 20, FIELD.bottom));
    }

    for (const [slime, color] of sleepers) {
      const isNear = distance(slime.position, knight.position) < 24;
      slime.animation = `slime/${color}/${!isNear ? "sleepy" : purse < PRICE ? "cross" : "glad"}`;
      slime.animationSpeed = isNear ? 1 : 0.4;
      if (!isNear || purse < PRICE) continue;
      sleepers.delete(slime);
      write("coins", (purse -= PRICE));
      write("friends", friends.push(slime));
      if (sleepers.size === 0) write("hint", "Every slime is your friend. Take them for a walk!");
    }
    friends.forEach((slime, place) => walk(slime, (friends[place - 1] ?? knight).position, step, 24));

    for (const thing of world.children) thing.zIndex = thing.y;
  });
}

void play();
