import { getSystemErrorMap } from "node:util";

/** The operating system's description of a failed call, as in "no such file or directory". */
export function systemReason(thrown: unknown): string {
  const { errno, message } = thrown as NodeJS.ErrnoException;
  return (errno && getSystemErrorMap().get(errno)?.[1]) || message;
}

/** Explains why bytes that failed to decode as UTF-8 cannot be read, and what to do about it. */
export function encodingProblem(bytes: Uint8Array): string {
  const [first, second] = bytes;
  if (first === 0x1f && second === 0x8b) return "this is gzipped; unpack it first";
  const isUtf16 = (first === 0xff && second === 0xfe) || (first === 0xfe && second === 0xff);
  return `this is ${isUtf16 ? "UTF-16" : "not valid UTF-8"}; save it as UTF-8`;
}
