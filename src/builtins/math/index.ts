/** The built-ins for answers to math problems. All are pure, bounded in work, and never throw. */

export { mathEqual } from "./equal.js";
export { boxed } from "./extract/boxes.js";
export { finalAnswer } from "./extract/final-answer.js";
export { toNumber } from "./number.js";
