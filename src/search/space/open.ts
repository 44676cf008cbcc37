/** Builds the space that a search's settings name. */

import type { Survey } from "../../trainer/session.js";
import type { Gate } from "../gate.js";
import type { SearchSettings } from "../settings.js";
import type { BaseRecipe } from "./base.js";
import { FormulaSpace } from "./formula/formula-space.js";
import { menuOf } from "./recipe/menu.js";
import { RecipeSpace } from "./recipe/recipe-space.js";
import type { Space } from "./space.js";

export function spaceOf(
  { space, steps }: Pick<SearchSettings, "space" | "steps">,
  base: BaseRecipe,
  survey: Survey | undefined,
  gate: Gate,
  warn: (warning: string) => void,
): Space {
  return space === "formula"
    ? new FormulaSpace(base, steps)
    : new RecipeSpace(base, menuOf(base, survey, gate, warn), steps);
}
