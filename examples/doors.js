/** A small environment: a sign says which door leads out. Try `--env ./examples/doors.js`. */

const COLOURS = ["red", "green", "blue"];
const commands = COLOURS.map((colour) => `open ${colour} door`);

export default {
  splits: { train: COLOURS, test: COLOURS },
  maxSteps: 1,
  reset: (exit) => ({
    instruction: "leave the room",
    observation: `The sign says ${exit}.`,
    commands,
    step(action) {
      const success = action.includes(exit);
      return { observation: success ? "You are out." : "A wall.", commands, done: true, success };
    },
  }),
};
