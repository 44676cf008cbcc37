/**
 * How a workgroup divides its tile among its lanes. A pass is a function of the invocation's
 * `lane`, and of `first` and `last`, which bound the tile at the stage's level.
 */

import type { Level } from "../../../parser/syntax.js";
import type { Frame } from "./frame.js";

export type Lines = readonly (string | Lines)[];

export interface Tile {
  readonly frame: Frame;
  /** The level that `first` and `last` are indexes of. */
  readonly level: "batch" | "group";
}

export function block(head: string, ...body: Lines): Lines {
  return [`${head} {`.trimStart(), ...flatten(body).map((line) => `  ${line}`), "}"];
}

export function flatten(lines: Lines): string[] {
  return lines.flatMap((line) => (typeof line === "string" ? line : flatten(line)));
}

function spanOf({ frame, level }: Tile, of: Level): string {
  return `vec2(${frame.start(level, of, "first")}, ${frame.start(level, of, "last")})`;
}

/** A strided loop, in which the lanes take the tile's elements in turn. */
export function forEach(tile: Tile, level: Level, body: Lines): Lines {
  return [
    `let elements = ${spanOf(tile, level)};`,
    block(`for (var ${level} = elements.x + lane; ${level} < elements.y; ${level} += LANES)`, body),
  ];
}

/**
 * Splits the lanes into teams, which take the tile's units in turn. In `body`, `team` is the team's
 * size, `team_lane` is the lane's index in it, and `run` bounds the unit's elements.
 *
 * All lanes run `body` equally often, so it may contain barriers. A team with no unit left repeats
 * the last one with an empty `run`, and with `is_active` false.
 */
export function inTeams(tile: Tile, unit: Level, level: Level, ...body: Lines): Lines {
  const start = (index: string): string => tile.frame.start(unit, level, index);
  return [
    `let units = ${spanOf(tile, unit)};`,
    `let elements = ${spanOf(tile, level)};`,
    "let team = team_size(elements.y - elements.x, units.y - units.x);",
    "let team_lane = lane & (team - 1);",
    block(
      "for (var next = units.x; next < units.y; next += LANES / team)",
      "let is_active = next + lane / team < units.y;",
      `let ${unit} = min(next + lane / team, units.y - 1);`,
      `let run = vec2(${start(unit)}, ${start(`${unit} + u32(is_active)`)});`,
      ...body,
    ),
  ];
}
