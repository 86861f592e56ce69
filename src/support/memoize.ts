export { getOrInsert as memoized } from "./groups.js";
