import { readdirSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { parse } from "../../src/parser/parse.js";

const namesIn = (folder: string) =>
  readdirSync(folder)
    .filter((file) => file.endsWith(".reward"))
    .map((file) => basename(file, ".reward"));

export const RECIPES = namesIn("recipes");
export const MODULES = namesIn("primitives");

export const declarationsOf = (path: string) =>
  parse({ path, text: readFileSync(path, "utf8") }).tree.declarations;
