import { anyBox } from "./extract/boxes.js";

export { boxed } from "./extract/boxes.js";

export function finalAnswer(text: string): string {
  const numbers = text.match(/-?\d[\d,]*(?:\.\d+)?/g);
  return anyBox(text).trim() || (numbers?.at(-1) ?? "");
}

export function mathEqual(reply: string, reference: string): boolean {
  return reply !== "" && (reply === reference || toNumber(reply) === toNumber(reference));
}

export function toNumber(text: string): number {
  const value = text.trim() === "" ? NaN : Number(text.replaceAll(",", ""));
  return Number.isFinite(value) ? value : NaN;
}
