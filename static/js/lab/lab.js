export * from "../shared/lab.js";
