import { describe } from "vitest";
import { BACKENDS } from "../support/scoring.js";
import { testConformance } from "./suite.js";

describe.each(BACKENDS)("%s", testConformance);
