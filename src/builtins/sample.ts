/** The one episode that the examples of the registry are scored on. */

export const SAMPLE_INPUTS = `input x: step number
input gap: episode number?
input l: episode logits
`;

export const SAMPLE_EPISODE = {
  gap: null,
  l: [0, 0, 0, 0],
  steps: [1, 2, 6].map((x) => ({ x, tokens: 2 })),
};
