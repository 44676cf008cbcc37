/**
 * Recognizes the files that `compile` wrote, for any target, so that it never overwrites a user's.
 */

import { readFileSync } from "node:fs";
import { headOf } from "../base/files/head.js";

/** A tool may have put comments above the docstring. */
const PYTHON = /^(?:\s*#.*\n)*\s*"""\s*A reward recipe, compiled by rewardc\./;
const WGSL = /^\uFEFF?\/\/ rewardc \{"format":/;

export function isCompiled(path: string): boolean {
  const head = headOf(path).replaceAll("\r", "");
  return head.startsWith("\0asm") ? hasManifest(path) : PYTHON.test(head) || WGSL.test(head);
}

function hasManifest(path: string): boolean {
  try {
    const module = new WebAssembly.Module(readFileSync(path));
    return WebAssembly.Module.customSections(module, "rewardc").length > 0;
  } catch {
    return false;
  }
}
